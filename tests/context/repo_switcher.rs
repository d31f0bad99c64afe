use serde_json::json;

use crate::support::{Client, Sandbox};
use crate::{Answer, ask, mode, refused, state};

fn with_projects() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.sh("mkdir -p ~/src/order-app ~/src/front ~/src/back && touch ~/src/order-app/CLAUDE.md").exits(0);
    sandbox.add(
        "repo-switcher --set repos.受発注システム=~/src/order-app --set repos.orders=~/src/order-app/ \
        --set repos.주문=~/src/order-app --set repos.portal=../home/src/front --set repos.portal-admin=~/src/back",
    );
    sandbox
}

/// The projects that `prompt` brings, as paths under `~/src`.
fn named(sandbox: &Sandbox, prompt: &str) -> Vec<String> {
    let context = ask(sandbox, "repo-switcher", prompt).context;
    let path = |line: &str| Some(line.split_once("/home/src/")?.1.split(" (").next()?.to_owned());
    context.lines().filter_map(path).collect()
}

fn say(sandbox: &Sandbox, session: &str, prompt: &str) -> Answer {
    Answer::of(&sandbox.fire("repo-switcher", "UserPromptSubmit", json!({"session_id": session, "prompt": prompt})))
}

#[test]
fn a_name_brings_its_path_and_the_list_brings_a_menu() {
    let sandbox = with_projects();
    let Some(client) = Client::start(&sandbox) else { return };
    let [orders, portal] = ["~/src/order-app", "~/src/front"].map(|path| sandbox.path(path).display().to_string());
    client.prompt("バグを確認して").sends("バグを確認して").withholds("[repo-switcher]");
    let turn = client.prompt("受発注システムのバグを確認して").withholds(&portal).sends("use absolute paths");
    turn.sends(&format!("受発注システム: {orders} (read its CLAUDE.md first)"));
    client.prompt("compare PORTAL with orders").sends(&orders).sends(&portal);
    client.prompt("リポジトリ一覧").sends(&orders).sends(&portal).sends("AskUserQuestion: at most four choices");
    client.prompt("リポジトリを選びたい").sends(&orders).sends(&portal);
}

#[test]
fn names_match_as_words_in_any_case_and_width() {
    let sandbox = with_projects();
    for prompt in
        ["ORDERS", "ｏｒｄｅｒｓを見て", "ordersの", "orders를 봐줘", "주문에서 찾아줘", "受発注ｼｽﾃﾑ", "orders, 주문"]
    {
        assert_eq!(named(&sandbox, prompt), ["order-app"], "{prompt}");
    }
    assert_eq!(named(&sandbox, "fix portal-admin"), ["back"]);
    assert_eq!(named(&sandbox, "portal-admin and portal"), ["back", "front"]);
    ask(&sandbox, "repo-switcher", "round the borders").is_silent();
}

#[test]
fn the_list_gives_each_project_once() {
    let sandbox = with_projects();
    for prompt in ["List repos", "リポジトリ一覧を出して", "저장소 목록을 보여줘"] {
        assert_eq!(named(&sandbox, prompt), ["order-app", "front", "back"], "{prompt}");
    }
    sandbox.add("repo-switcher --set list_triggers=どこ");
    assert_eq!(named(&sandbox, "どこ?").len(), 3);
    ask(&sandbox, "repo-switcher", "list repos").is_silent();
}

#[test]
fn the_list_is_asked_for_in_many_ways() {
    let sandbox = with_projects();
    let requests = "repo一覧|ＲＥＰＯ 一覧を見せて|レポ一覧|リポジトリを選びたい|リポジトリ選択|どのリポジトリ|どのリポジトリで作業する？|\
        プロジェクトを選んで|プロジェクトを選んでください。|終わった。別のプロジェクトに切り替えたい|どんなリポジトリがある？|\
        레포 선택|어느 저장소?|프로젝트를 선택하고 싶어요|프로젝트 골라줘|저장소 리스트 보여줘|다른 레포로 바꿔줘|어떤 프로젝트가 있어?|\
        which repo?|Which project should I work on?|pick a project|I'd like to choose a repository|repo list|\
        what repos do I have?|let me select a repo|switch to another project|show me my projects|\
        change project|登録されているリポジトリを教えて|등록된 프로젝트 알려줘";
    for prompt in requests.split('|') {
        assert_eq!(named(&sandbox, prompt).len(), 3, "{prompt}");
    }
    let ordinary = "リポジトリ選択画面のバグを直して|プロジェクト一覧の画面を作って|このプロジェクトで使うDBを選んで|\
        どのリポジトリにも同じ設定を入れるスクリプトを書いて|レポート一覧を出して|プロジェクトを見せて|選んで|\
        프로젝트 선택 화면을 고쳐줘|프로젝트 목록 페이지 만들어줘|이 프로젝트에 어떤 라이브러리가 필요해?|\
        which project file sets the version?|add a list projects endpoint|select project from tasks|show me the repo|\
        pick a name for the project|which one?|プロジェクト一覧を返す関数を書いて|프로젝트 목록을 반환하는 함수 작성해줘|\
        switch project references to composite mode|add a button to switch project|change the project name";
    for prompt in ordinary.split('|') {
        assert_eq!(ask(&sandbox, "repo-switcher", prompt).context, "", "{prompt}");
    }
}

#[test]
fn roots_find_repositories_with_no_list_to_keep() {
    let sandbox = Sandbox::new();
    let Some(client) = Client::start(&sandbox) else { return };
    for folder in ["blog", "blog/vendor/inner", "host/me/api", "work/API", "test", "node_modules/pad"] {
        sandbox.write(format!("~/src/{folder}/.git/HEAD"), "");
    }
    sandbox.write("~/src/notes/file", "");
    sandbox.add("repo-switcher --set roots=~/src --set exclude=test").says("Found 3 projects");
    client.prompt("test inner notes pad shop").withholds("[repo-switcher]");
    sandbox.write("~/src/shop/.git", "gitdir: elsewhere");
    client.prompt("test inner notes pad shop").sends(&format!("shop: {}", sandbox.path("~/src/shop").display()));

    assert_eq!(named(&sandbox, "the api"), ["work/API", "host/me/api"]);
    sandbox.add("repo-switcher --set repos.api=~/src/host/me/api");
    assert_eq!(named(&sandbox, "the api"), ["host/me/api"]);
    assert_eq!(named(&sandbox, "list repos"), ["host/me/api", "blog", "shop", "work/API"]);
}

#[test]
fn the_user_and_not_the_model_is_reminded_of_clear() {
    let sandbox = with_projects();
    let Some(client) = Client::start(&sandbox) else { return };
    let reminder = "/clear starts a fresh one";
    let go_on = |prompt| client.run(prompt, &[], &["--continue"]);
    client.prompt("look at orders");
    go_on("and 受発注システム again").sends("受発注システム: ").output.lacks(reminder);
    go_on("now portal").sends("portal: ").withholds(reminder).shows(reminder);
}

#[test]
fn only_leaving_every_project_of_a_conversation_is_a_move() {
    let mut sandbox = with_projects();
    for prompt in ["orders", "thanks", "orders and portal", "list repos", "portal"] {
        assert_eq!(say(&sandbox, "one", prompt).notice, "", "{prompt}");
    }
    assert_eq!(say(&sandbox, "../two", "orders").notice, "");
    say(&sandbox, "one", "orders").tells("/clear");

    sandbox.project = sandbox.path("~/src/front");
    say(&sandbox, "three", "fix the header").is_silent();
    say(&sandbox, "three", "orders").tells("/clear");
    say(&sandbox, "four", "portal").sends("(the current project)").withholds("/add-dir");
}

#[test]
fn what_is_remembered_is_private_and_bounded() {
    let sandbox = with_projects();
    say(&sandbox, "one", "orders");
    let folder = state(&sandbox).join("repo-switcher");
    let files = || folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect::<Vec<_>>();
    assert_eq!((mode(&folder), mode(&files()[0])), (0o700, 0o600));
    (0..300).for_each(|number| drop(sandbox.write(folder.join(number.to_string()), "")));
    say(&sandbox, "two", "orders");
    assert_eq!(files().len(), 129);
    say(&sandbox, "two", "portal").tells("/clear");
}

#[test]
fn a_folder_that_is_gone_is_refused_or_told() {
    let sandbox = with_projects();
    refused(&sandbox, "repo-switcher --set repos.blog=~/blog").says("not a folder").says("--unset repos.blog");
    refused(&sandbox, "repo-switcher --set roots=~/nowhere").says("cannot search");
    sandbox.sh("rmdir ~/src/front").exits(0);
    ask(&sandbox, "repo-switcher", "portal, orders").sends("order-app").withholds("front").tells("not a folder");
}
