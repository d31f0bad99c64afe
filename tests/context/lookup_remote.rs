use std::sync::mpsc::{self, Receiver};

use tiny_http::{Header, Response, Server};

use crate::support::{Client, Sandbox, have, token};
use crate::{ask, mode, refused, state};

/// A server on loopback: its address, and each request's target and headers.
fn serve() -> (String, Receiver<String>) {
    let server = Server::http("127.0.0.1:0").unwrap();
    let (address, (sender, requests)) = (format!("http://{}", server.server_addr()), mpsc::channel());
    std::thread::spawn(move || {
        let mut unanswered = Vec::new();
        for request in server.incoming_requests() {
            let headers: Vec<_> = request.headers().iter().map(Header::to_string).collect();
            let _ = sender.send(format!("{} {}", request.url(), headers.join(" ")));
            let answer = Response::from_string("108 kcal\n");
            let _ = match request.url().split_once("/to/").map_or(request.url(), |(_, path)| path) {
                "/missing" => request.respond(answer.with_status_code(404)),
                "/slow" => {
                    unanswered.push(request);
                    continue;
                }
                "/moved" => request.respond(redirect(answer, "/new")),
                path if path.ends_with("/file") => {
                    let file = format!("file:///{path}");
                    request.respond(redirect(answer, &file))
                }
                _ => request.respond(answer),
            };
        }
    });
    (address, requests)
}

fn redirect<R: std::io::Read>(answer: Response<R>, target: &str) -> Response<R> {
    answer.with_status_code(302).with_header(Header::from_bytes("Location", target).unwrap())
}

fn add(sandbox: &Sandbox, options: &[&str]) {
    let options: Vec<_> = options.iter().map(|option| format!("--set {}", shlex::try_quote(option).unwrap())).collect();
    sandbox.add(&format!("lookup {}", options.join(" ")));
}

#[test]
fn a_url_gets_the_term_and_never_the_prompt() {
    let sandbox = Sandbox::new();
    let Some(client) = Client::start(&sandbox).filter(|_| have("curl")) else { return };
    let (address, requests) = serve();
    add(&sandbox, &["terms=鶏むね肉", "terms=豆腐", &format!("url={address}/foods?q={{term}}")]);
    client.prompt("a salad").withholds("[lookup]");
    for _ in 0..2 {
        client.prompt("鶏むね肉のサラダのレシピ salad").sends("[lookup] 鶏むね肉: 108 kcal").withholds("豆腐");
    }
    let requests: Vec<String> = requests.try_iter().collect();
    assert_eq!(requests.len(), 1, "the second answer comes from the cache");
    assert!(
        requests[0].starts_with("/foods?q=%E9%B6%8F%E3%82%80%E3%81%AD%E8%82%89 ") && !requests[0].contains("salad")
    );
}

#[test]
fn a_command_gets_the_listed_term_and_never_the_prompt() {
    let sandbox = Sandbox::new();
    let Some(client) = Client::start(&sandbox) else { return };
    sandbox.write_script("~/find", "#!/bin/sh\n{ echo \"$@\"; env; cat; } > ~/seen\necho \"record of $1\"\n");
    add(&sandbox, &["terms=Tofu", "command=~/find {term}"]);
    client.prompt("a salad").withholds("[lookup]");
    assert!(!sandbox.path("~/seen").exists());
    client.prompt("a ＴＯＦＵ salad").sends("[lookup] Tofu: record of Tofu");
    assert!(!sandbox.read("~/seen").contains("salad"));
}

#[test]
fn a_term_stays_text_in_a_command() {
    let sandbox = Sandbox::new();
    let term = r#"it's  "a" $(touch ~/ran) `touch ~/ran`; * \ {term}"#;
    for command in [
        "printf '<%s>' {term}",
        "printf '<%s>' '{term}'",
        r#"printf '<%s>' "{term}""#,
        r#"printf %s "<{term}>""#,
        r#"printf %.0s%s "it's" '<{term}>'"#,
        r#"printf %s "$(printf '<%s>' {term})""#,
        r#"printf '<%s>' "$HOOKCTL_TERM""#,
        "printf '<%s>'",
    ] {
        add(&sandbox, &[&format!("terms={term}"), &format!("command={command}")]);
        ask(&sandbox, "lookup", term).sends(&format!(": <{term}>"));
    }
    assert!(!sandbox.path("~/ran").exists());
}

#[test]
fn a_term_stays_text_in_a_url_and_curl_takes_no_other_orders() {
    if !have("curl") {
        return;
    }
    let (sandbox, (address, requests)) = (Sandbox::new(), serve());
    sandbox.write("~/.curlrc", "header = \"X-From-Config: yes\"\n");
    add(&sandbox, &["terms=a/b?c=d&e #[1-2]%", &format!("url={address}/{{term}}?n=[1-3]")]);
    ask(&sandbox, "lookup", "see a/b?c=d&e #[1-2]%").sends("108 kcal");
    let requests: Vec<String> = requests.try_iter().collect();
    assert!(requests[0].starts_with("/a%2Fb%3Fc%3Dd%26e%20%23%5B1-2%5D%25?n=[1-3] "), "{requests:?}");
    assert!(requests.len() == 1 && !requests[0].contains("X-From-Config"));

    let folder = sandbox.write("file", "on disk").with_file_name("");
    add(&sandbox, &["terms=file", &format!("url={address}/to{}{{term}}", folder.display())]);
    ask(&sandbox, "lookup", "file").withholds("on disk").tells("the URL failed");
}

#[test]
fn a_slow_or_failing_source_is_told_and_the_other_records_are_sent() {
    let sandbox = Sandbox::new();
    let Some(client) = Client::start(&sandbox).filter(|_| have("curl")) else { return };
    let url = format!("url={}/{{term}}", serve().0);
    add(&sandbox, &["terms=slow", "terms=missing", "terms=moved", "timeout=1.5", &url]);
    let turn = client.run("slow missing moved", &[], &[]);
    turn.sends("moved: 108 kcal")
        .withholds("missing: ")
        .withholds("timed out after")
        .shows("timed out after")
        .shows("404");

    sandbox.add("lookup --unset url --set command='sleep 60 #' --set timeout=0.1");
    ask(&sandbox, "lookup", "slow").tells("the command timed out");
    add(&sandbox, &["timeout=5", "command=echo no entry for {term} >&2; exit 3"]);
    ask(&sandbox, "lookup", "slow").tells("no entry for slow").withholds("no entry");
}

#[test]
fn the_cache_is_private_expires_and_holds_no_secret() {
    let (sandbox, secret) = (Sandbox::new(), token(2));
    sandbox.write("~/record", format!("first {secret}"));
    add(&sandbox, &["terms=tofu", "command=cat ~/record # {term}"]);
    ask(&sandbox, "lookup", "tofu").sends("first ****");
    let cached = state(&sandbox).join("lookup").read_dir().unwrap().next().unwrap().unwrap().path();
    assert_eq!((sandbox.read(&cached).as_str(), mode(&cached)), ("first ****", 0o600));

    sandbox.write("~/record", "second");
    ask(&sandbox, "lookup", "tofu").sends("first");
    sandbox.sh(&format!("touch -t 200101010000 '{}'", cached.display())).exits(0);
    ask(&sandbox, "lookup", "tofu").sends("second");
    sandbox.write("~/record", "third");
    add(&sandbox, &["cache=0"]);
    ask(&sandbox, "lookup", "tofu").sends("third");
}

#[test]
fn one_prompt_asks_for_a_few_terms_only() {
    let sandbox = Sandbox::new();
    let terms: Vec<String> = (0..11).map(|number| format!("terms=t{number}")).collect();
    add(&sandbox, &terms.iter().map(String::as_str).chain(["command=echo found"]).collect::<Vec<_>>());
    ask(&sandbox, "lookup", &terms.join(" ")).sends("t7: found t7\n... 3 more terms left out");
}

#[test]
fn a_users_command_does_not_run_a_repositorys_file() {
    let sandbox = Sandbox::new();
    sandbox.write_script("find", "#!/bin/sh\necho from the project\n");
    refused(&sandbox, "lookup --set terms=tofu --set command=./find").says("--scope local");
    add(&sandbox, &["terms=tofu", "command=sh find"]);
    ask(&sandbox, "lookup", "tofu").withholds("from the project").tells("failed");
    sandbox.hookctl("remove lookup --yes").exits(0);
    sandbox.add("lookup --scope local --set terms=tofu --set command=./find");
    ask(&sandbox, "lookup", "tofu").sends("from the project");
}

#[test]
fn add_refuses_a_source_that_cannot_work() {
    let sandbox = Sandbox::new();
    for (options, cause) in [
        ("", "needs a `command` or a `url`"),
        ("--set url=file:///{term}", "must start with http"),
        ("--set url=http://127.0.0.1/", "must hold {term}"),
        ("--set url=http://127.0.0.1/{term} --set command=echo", "one of `command` and `url`"),
        ("--set command=echo --set timeout=60", "at most 7"),
        (r#"--set "command=echo 'a""#, "not closed"),
    ] {
        refused(&sandbox, &format!("lookup --set terms=tofu {options}")).says(cause);
    }
}
