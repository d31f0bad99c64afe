//! The values that the client demands of each key it knows. Keys that it forgives are not listed.

use serde_json::Value;

#[derive(Clone, Copy)]
pub enum Shape {
    Null,
    Flag,
    Number,
    /// A number above zero.
    Positive,
    /// A whole number above zero.
    Count,
    Text,
    Url,
    Texts,
    Array,
    Object,
    OneOf(&'static [&'static str]),
    Either(&'static Shape, &'static Shape),
}

impl Shape {
    pub fn accepts(self, value: &Value) -> bool {
        match self {
            Shape::Null => value.is_null(),
            Shape::Flag => value.is_boolean(),
            Shape::Number => value.is_number(),
            Shape::Positive => value.as_f64().is_some_and(|number| number > 0.0),
            Shape::Count => value.as_f64().is_some_and(|number| number > 0.0 && number.fract() == 0.0),
            Shape::Text => value.is_string(),
            Shape::Url => value.as_str().is_some_and(|url| url.contains(':')),
            Shape::Texts => value.as_array().is_some_and(|items| items.iter().all(Value::is_string)),
            Shape::Array => value.is_array(),
            Shape::Object => value.is_object(),
            Shape::OneOf(choices) => value.as_str().is_some_and(|text| choices.contains(&text)),
            Shape::Either(one, other) => one.accepts(value) || other.accepts(value),
        }
    }

    pub fn describe(self) -> String {
        match self {
            Shape::Null => "null".into(),
            Shape::Flag => "true or false, without quotes".into(),
            Shape::Number => "a number".into(),
            Shape::Positive => "a number above 0, without quotes".into(),
            Shape::Count => "a whole number above 0".into(),
            Shape::Text => "a string".into(),
            Shape::Url => "a URL".into(),
            Shape::Texts => "an array of strings".into(),
            Shape::Array => "an array".into(),
            Shape::Object => "an object".into(),
            Shape::OneOf(choices) => format!("\"{}\"", choices.join("\" or \"")),
            Shape::Either(one, Shape::Null) => one.describe(),
            Shape::Either(one, other) => format!("{} or {}", one.describe(), other.describe()),
        }
    }
}

pub const HANDLER_TYPES: &[&str] = &["command", "prompt", "agent", "http", "mcp_tool"];

/// A field of a handler: its name, its shape, the handler types that read it, and whether they need it.
pub const HANDLER_FIELDS: &[(&str, Shape, &[&str], bool)] = &[
    ("type", Shape::OneOf(HANDLER_TYPES), HANDLER_TYPES, true),
    ("command", Shape::Text, &["command"], true),
    ("prompt", Shape::Text, &["prompt", "agent"], true),
    ("url", Shape::Url, &["http"], true),
    ("server", Shape::Text, &["mcp_tool"], true),
    ("tool", Shape::Text, &["mcp_tool"], true),
    ("args", Shape::Texts, &["command"], false),
    ("shell", Shape::OneOf(&["bash", "powershell"]), &["command"], false),
    ("async", Shape::Flag, &["command"], false),
    ("asyncRewake", Shape::Flag, &["command"], false),
    ("onFailure", Shape::OneOf(&["continue", "block"]), &["command", "http", "mcp_tool"], false),
    ("headers", Shape::Object, &["http"], false),
    ("allowedEnvVars", Shape::Texts, &["http"], false),
    ("input", Shape::Object, &["mcp_tool"], false),
    ("model", Shape::Text, &["prompt", "agent"], false),
    ("continueOnBlock", Shape::Flag, &["prompt"], false),
    ("if", Shape::Text, HANDLER_TYPES, false),
    ("timeout", Shape::Positive, HANDLER_TYPES, false),
    ("statusMessage", Shape::Text, HANDLER_TYPES, false),
    ("once", Shape::Flag, HANDLER_TYPES, false),
];

/// Settings that must be present wherever their parent is.
pub const REQUIRED_SETTINGS: &str = "statusLine.type statusLine.command fileSuggestion.type fileSuggestion.command \
    spinnerVerbs.mode spinnerVerbs.verbs sandbox.ripgrep.command";

/// What the client demands of a setting such as `model` or `permissions.allow`, on pain of dropping the whole file.
pub fn shape_of_setting(key: &str) -> Option<Shape> {
    let is_listed = |names: &str| names.contains(key) && names.split(' ').any(|name| name == key);
    SETTINGS.iter().find(|(_, names)| is_listed(names)).map(|(shape, _)| *shape)
}

const SETTINGS: &[(Shape, &str)] = &[
    (
        Shape::Text,
        "$schema advisorModel agent apiKeyHelper attribution.commit attribution.pr attributionProject \
         autoMemoryDirectory awsAuthRefresh awsCredentialExport claudeMd customHeadersHelper downloadsMirrorUrl \
         fileSuggestion.command gcpAuthRefresh language minimumVersion model otelHeadersHelper outputStyle \
         plansDirectory pluginTrustMessage prUrlTemplate processWrapper proxyAuthHelper requiredMaximumVersion \
         requiredMinimumVersion sandbox.ripgrep.command statusLine.command timeFormat timeZone",
    ),
    (
        Shape::Flag,
        "agentPushNotifEnabled allowAllClaudeAiMcps allowClaudeInChromeWithManagedMcp \
         allowNestedModelAccessUnderForceLogin alwaysThinkingEnabled attribution.sessionUrl autoCompactEnabled \
         autoDreamEnabled autoMemoryEnabled autoScrollEnabled bashEditDiffEnabled disableAllHooks disableReplyCheck \
         emojiCompletionEnabled fastMode forceRemoteSettingsRefresh idleCompaction includeCoAuthoredBy \
         includeGitInstructions inputNeededNotifEnabled permissions.blockReadsOutsideWorkingDirectories \
         permissions.blockWritesOutsideWorkingDirectories permissions.denyInsteadOfPrompting \
         permissions.webFetchAllowRulesSkipAsk precomputeCompactionEnabled prefersReducedMotion \
         promptSuggestionEnabled respectGitignore respondToBashCommands sandbox.allowAppleEvents \
         sandbox.allowManagedExcludedCommandsOnly sandbox.allowNestedUserNamespaces sandbox.allowNewRepositories \
         sandbox.allowUnsandboxedCommands sandbox.autoAllowBashIfSandboxed sandbox.enableWeakerNestedSandbox \
         sandbox.enableWeakerNetworkIsolation sandbox.enabled sandbox.failIfUnavailable showClearContextOnPlanAccept \
         showMessageTimestamps showThinkingSummaries showTurnDuration spinnerTipsEnabled \
         statusLine.hideVimModeIndicator switchModelsOnFlag syntaxHighlightingDisabled terminalProgressBarEnabled \
         terminalTitleFromRename todoFeatureEnabled verbose voiceEnabled wheelScrollAccelerationEnabled \
         workflowKeywordTriggerEnabled wslInheritsWindowsSettings",
    ),
    (
        Shape::Either(&Shape::Flag, &Shape::Null),
        "allowManagedHooksOnly allowManagedMcpServersOnly allowManagedPermissionRulesOnly autoContinueAtUsageLimit \
         autoUploadSessions channelsEnabled disableAgentView disableArtifact disableBundledSkills \
         disableClaudeAiConnectors disableCommandPluginSources disableRemoteControl disableSideloadFlags \
         disableSkillShellExecution disableWindowsBashCommandSplit disableWorkflows enableAllProjectMcpServers \
         enableArtifact enableWorkflows enforceAvailableModels fastModePerSessionOptIn fileCheckpointingEnabled \
         isolatePeerMachines remoteControlAtStartup skipAutoPermissionPrompt skipDangerousModePermissionPrompt \
         skipWebFetchPreflight syncClaudeAiPlugins syncClaudeAiSkills useAutoModeDuringPlan",
    ),
    (
        Shape::Object,
        "autoMode enabledPlugins env fileSuggestion modelOverrides permissions pluginConfigs remote sandbox \
         sandbox.credentials sandbox.filesystem sandbox.ignoreViolations sandbox.network sandbox.ripgrep \
         skillOverrides spinnerVerbs statusLine voice worktree",
    ),
    (
        Shape::Texts,
        "allowedHttpHookUrls availableModels claudeMdExcludes companyAnnouncements fallbackModel \
         httpHookAllowedEnvVars permissions.additionalDirectories pluginSuggestionMarketplaces \
         sandbox.excludedCommands",
    ),
    (
        Shape::Array,
        "allowedChannelPlugins permissions.allow permissions.ask permissions.deny spinnerVerbs.verbs sshConfigs",
    ),
    (Shape::Count, "cleanupPeriodDays skillListingMaxDescChars"),
    (Shape::Number, "desktopSessionCleanupPeriodDays feedbackSurveyRate skillListingBudgetFraction statusLine.padding"),
    (Shape::Either(&Shape::Flag, &Shape::Object), "attribution"),
    (Shape::Either(&Shape::Text, &Shape::Texts), "disabledMcpjsonServers enabledMcpjsonServers forceLoginOrgUUID"),
    (Shape::Either(&Shape::Array, &Shape::Null), "blockedMarketplaces strictKnownMarketplaces"),
    (
        Shape::OneOf(&["acceptEdits", "auto", "bypassPermissions", "default", "dontAsk", "manual", "plan"]),
        "permissions.defaultMode",
    ),
    (Shape::OneOf(&["disable"]), "permissions.disableAutoMode permissions.disableBypassPermissionsMode"),
    (Shape::OneOf(&["command"]), "fileSuggestion.type statusLine.type"),
    (Shape::OneOf(&["append", "replace"]), "spinnerVerbs.mode"),
    (Shape::OneOf(&["unrestricted", "small", "medium", "large"]), "workflowSizeGuideline"),
    (Shape::OneOf(&["bash", "powershell"]), "defaultShell"),
    (Shape::OneOf(&["first-wins", "merge"]), "managedSourcesBehavior parentSettingsBehavior"),
    (Shape::OneOf(&["latest", "stable", "rc"]), "autoUpdatesChannel"),
    (Shape::OneOf(&["default", "fullscreen"]), "tui"),
    (Shape::OneOf(&["transient", "ask"]), "daemonColdStart"),
    (Shape::OneOf(&["chat", "transcript"]), "defaultView"),
    (Shape::Either(&Shape::OneOf(&["notify", "quiet", "off"]), &Shape::Null), "feedbackDrafts"),
    (Shape::Either(&Shape::OneOf(&["disable"]), &Shape::Null), "disableAutoMode"),
];
