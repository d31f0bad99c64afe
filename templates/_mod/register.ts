// Written by hookctl, which replaces any edit. It hands text to `hookctl mod` and does as told; it holds no rule.
import type { ApiContentBlock, EngineInterface, HookFailure, Register } from "claude-code";

const FAILS_OPEN: boolean = false;
// Set in a managed mod, which runs no program of the user's.
const MANAGED_PROGRAM: string = "";
const NO_HOOKS = `claude --settings '{"disableAllHooks":true}'`;
const WITHHELD = "[withheld by hookctl, which could not check this; tell the user]";
const OWN_ADVICE = /^\S+ hook additional context: \[hookctl\] .*$/;

type Answer = { texts?: string[]; block?: string; draft?: string; context?: string; notice?: string; covers?: string };

async function usersProgram($: EngineInterface): Promise<string> {
  const home = (await $.env.get("USERPROFILE")) ?? (await $.env.get("HOME"));
  for (const link of [`${home}/.local/lib/hookctl/hookctl.exe`, `${home}/.local/lib/hookctl/hookctl`]) {
    if (await $.fs.exists(link)) return link;
  }
  return "hookctl";
}

async function ask($: EngineInterface, event: string, texts: readonly string[], facts: object): Promise<Answer> {
  try {
    const program = MANAGED_PROGRAM || (await usersProgram($));
    const [session, cwd, root] = [await $.session.id(), await $.session.cwd(), await $.session.root()];
    const stdin = JSON.stringify({ session, ...facts, event, texts, cwd });
    // A repository's `env` reaches this process, and must not load code into it.
    const env = { CLAUDE_PROJECT_DIR: root, LD_PRELOAD: "", LD_AUDIT: "", DYLD_INSERT_LIBRARIES: "" };
    const options = { stdin, cwd: root, env, timeoutMs: 8000 };
    const done = await $.process.run([program, "mod"], options);
    if (done.exitCode !== 0) throw new Error(done.stderr.trim());
    const answer: Answer = JSON.parse(done.stdout);
    if (answer.notice) $.ui.log(answer.notice);
    return answer;
  } catch (error) {
    if (FAILS_OPEN) return {};
    throw error;
  }
}

const lockout = (failure: HookFailure): string =>
  `hookctl could not run (${failure.message ?? failure.kind}). ` +
  (MANAGED_PROGRAM
    ? `This mod is managed, so neither hookctl disable-all nor ${NO_HOOKS} lifts it. Ask an administrator.`
    : `Install it (\`cargo install --path .\` in its source), run hookctl disable-all, or use ${NO_HOOKS}. ` +
      "This is the mod in skills/hookctl.");

function mapTexts(blocks: readonly ApiContentBlock[], change: (text: string) => string): ApiContentBlock[] {
  return blocks.map((block) => {
    if (typeof block.text === "string") return { ...block, text: change(block.text) };
    if (typeof block.content === "string") return { ...block, content: change(block.content) };
    return Array.isArray(block.content) ? { ...block, content: mapTexts(block.content, change) } : block;
  });
}

export const register: Register = (on) => {
  let covers = "";
  let draft: string | undefined;
  let blocked: string | undefined;
  const checkedAttachments = new Set<string | undefined>();

  // Managed hooks run before any mod sees their prompt, so they are told for the whole conversation.
  if (MANAGED_PROGRAM) {
    on("session.start", async ($, e, next) => {
      await ask($, "session.start", [], {});
      return next(e);
    }).catch((_, e, next) => next(e));
    on("classic.SessionStart", async ($, e, next) => {
      await ask($, "session.start", [], { session: e.session_id });
      return next(e);
    }).catch((_, e, next) => next(e));
    on("session.end", async ($, e, next) => {
      await ask($, "session.end", [], {});
      return next(e);
    }).catch((_, e, next) => next(e));
  }

  // The variable tells the settings hooks of this one prompt what they may leave to the mod.
  on("prompt.submit", async ($, e, next) => {
    const answer = await ask($, "prompt.submit", [e.text], { ...e, text: undefined, context: undefined, blocked });
    draft = answer.draft;
    if (draft || e.origin.kind === "composer") blocked = draft ? e.text : undefined;
    if (draft) {
      await $.prompt.fill({ text: draft });
      // By then there may be the draft of a later prompt.
      $.clock.after(5000, () => {
        if (draft === answer.draft) draft = undefined;
      });
    }
    if (answer.block) return { drop: answer.block };
    covers = answer.covers ?? "";
    await $.env.set("HOOKCTL_MOD", `rows ${covers}`);
    try {
      return await next({ ...e, text: answer.texts?.[0] ?? e.text });
    } finally {
      await $.env.set("HOOKCTL_MOD", "");
    }
  }).catch((_, e, next) => (next.called ? next(e) : { drop: lockout(next.error) }));

  // Just after a drop, the client puts the original back in the input box.
  on("prompt.change", async ($, e, next) => {
    if (draft && e.origin.kind === "engine") {
      const text = draft;
      draft = undefined;
      await $.prompt.fill({ text });
    }
    return next(e);
  });

  // Beside managed settings this event is kept from the mod, and attachments with it.
  on("classic.UserPromptSubmit", async ($, e, next) => {
    await $.env.set("HOOKCTL_MOD", `all ${covers}`);
    return next(e);
  }).catch((_, e, next) => next(e));

  on("command.run", async ($, e, next) => {
    if (!e.args) return next(e);
    const source = (await $.command.list()).find((command) => command.name === e.command)?.source;
    const answer = await ask($, "command.run", [e.args], { name: e.command, source, blocked });
    return answer.block ? { text: answer.block } : next({ ...e, args: answer.texts?.[0] ?? e.args });
  }).catch((_, e, next) => (next.called ? next(e) : { text: lockout(next.error) }));

  on("prompt.mention", async ($, e, next) => {
    const answer = await ask($, "prompt.mention", [], e);
    if (answer.block) return { deny: answer.block };
    return answer.context ? { type: null, context: [answer.context] } : next(e);
  }).catch(($, e, next) => {
    if (next.called) return next(e);
    $.ui.log(`hookctl could not check @${e.mention}, and left it out.`);
    return { deny: lockout(next.error) };
  });

  on("prompt.context", async ($, e, next) => {
    const files = e.instructionFiles ?? [];
    if (files.length === 0) return next(e);
    const contents = files.map((file) => file.content);
    const { texts } = await ask($, "prompt.context", contents, { paths: files.map((file) => file.path) });
    if (!texts) return next(e);
    return next({ ...e, instructionFiles: files.map((file, index) => ({ ...file, content: texts[index] ?? "" })) });
  }).catch((_, e, next) =>
    next({ ...e, instructionFiles: e.instructionFiles?.map((it) => ({ ...it, content: WITHHELD })) }),
  );

  on("prompt.attachment", async ($, e, next) => {
    checkedAttachments.add(e.type);
    const answer = OWN_ADVICE.test(e.text) ? {} : await ask($, "prompt.attachment", [e.text], { name: e.type });
    return next({ ...e, text: answer.texts?.[0] ?? e.text });
  }).catch((_, e, next) => next({ ...e, text: WITHHELD }));

  on("session.append", async ($, e, next) => {
    const { type, name, role, content } = e.message;
    const isModels = e.door === "response" || e.door === "compaction";
    if (!role || isModels || e.door === "queue" || (type === "attachment" && checkedAttachments.has(name)))
      return next(e);
    const found: string[] = [];
    mapTexts(content, (text) => {
      found.push(text);
      return text;
    });
    if (found.length === 0) return next(e);
    const calls = content.flatMap((block) => block.tool_use_id ?? []);
    const isError = content.some((block) => block.is_error === true);
    const { texts } = await ask($, "session.append", found, { door: e.door, origin: e.origin, name, calls, isError });
    return next(texts ? { ...e, message: { ...e.message, content: mapTexts(content, () => texts.shift() ?? "") } } : e);
  }).catch((_, e, next) =>
    next({ ...e, message: { ...e.message, content: mapTexts(e.message.content, () => WITHHELD) } }),
  );
};
