use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use crate::alphabet::Alphabet::{Alnum, Base64, Hex, Lower, Upper};
use crate::support::{assert_finds, assert_passes, found, full_width, github_token, random, secrets};

const ASSIGNMENTS: &[&str] = &[
    "API_KEY=§",
    "export SERVICE_TOKEN='§'",
    "SECRET_KEY_BASE=§\nPORT=80",
    "ENV APP_SECRET §",
    "TOKEN=${TOKEN:-§}",
    r#"{"accessToken":"§","expires":3600}"#,
    r#"{"log":"{\"client_secret\":\"§\"}"}"#,
    "auth:\n  apikey: §\n  user: bob",
    "token:\n  §",
    "[service]\nclient_token = §\ns3 = on",
    "secret: >-\n  §\n",
    "- name: API_TOKEN\n  value: §",
    r#"{"name": "API_TOKEN", "value": "§"}"#,
    "<apiKey>§</apiKey>",
    "<token type=\"x\">\n  §\n</token>",
    r#"<add key="ApiKey" value="§"/>"#,
    "<key>AuthToken</key>\n<string>§</string>",
    "{&quot;token&quot;:&quot;§&quot;}",
    r#"const API_KEY: &str = "§";"#,
    r#"var token string = "§""#,
    r#"secret := []byte("§")"#,
    r#"'api_key' => '§',"#,
    r#"config["token"] = "§""#,
    r#"client.setApiKey("§");"#,
    r#"os.getenv("API_KEY", "§")"#,
    "GET /v1/items?page=2&access_token=§&sort=asc HTTP/1.1",
    "Server=db;AccountKey=§;Port=1",
    "deploy --token § --force",
    "curl -H 'X-Api-Key: §' https://api.test",
    "Authorization: Bearer §",
    "Authorization: Custom-Scheme §",
    "Cookie: theme=dark; remember=§; lang=en",
    "id,name,api_key\n1,bob,§\n",
    " id | token | plan\n----+-------+-----\n  1 | § | pro\n",
    "│ user │ secret │\n├──────┼────────┤\n│ bob  │ § │",
    "INSERT INTO apps (id, api_key, name) VALUES (1, '§', 'a, b');",
    "NAME   TOKEN\nbob    §\n",
    "-[ RECORD 1 ]-\napi_key | §",
    "token = process.env.TOKEN || '§'",
    "variable \"api_token\" {\n  type = string\n  default = \"§\"\n}",
    "§ is my API key",
    "I am using § as the token",
    "§というAPIキーで失敗します",
    "ACMEKEY=§",
    "<secret>{§}</secret>",
    "https://rpc.acme.io/v2/§",
    "**API key:** `§`",
    "My API key is §, why the 401?",
    "the token for the staging server is §.",
    "Here is the secret:\n\n§",
    "APIキーは§です",
    "アクセストークン：§",
    "발급받은 토큰은 §입니다",
    "algolia = \"§\"",
];

fn uuid() -> String {
    [8, 4, 4, 4, 12].map(|length| random(Hex, length)).join("-")
}

#[test]
fn a_random_value_is_found_by_its_name_in_any_syntax() {
    for value in [random(Hex, 32), random(Lower, 24), random(Alnum, 20), random(Upper, 40)] {
        assert_finds(&secrets(), &value, ASSIGNMENTS);
    }
}

#[test]
fn a_chosen_password_is_found() {
    let templates = [
        "DB_PASSWORD=§",
        "PGPASSWORD=§ psql",
        "password: §",
        r#"{"user":"bob","pwd":"§"}"#,
        "Server=db;Uid=sa;Pwd=§;Encrypt=true",
        "my password is §",
        "The password for the admin account is §.",
        "id: bob / pw: §",
        "PW: §",
        "ID:bob,PW:§",
        "初期PW：§",
        "ID/PW: bob / §",
        "log in with bob / § on staging",
        "계정: bob / §",
        "The password for db01 is §",
        "DB 비밀번호 §",
        "Passwort: §",
        "requirepass §",
        "■パスワード\n§",
        "htpasswd -b users bob §",
        "net use Z: //files/share /user:bob §",
        "connect('db', 'bob', '§', 'shop')",
        "page.locator('#password').fill('§')",
        "パスワードは§です",
        "パスワード：§",
        "パスワードは「§」です",
        "비밀번호는 §입니다",
        "비번: §",
        "postgres://app:§@db.internal:5432/app",
        "redis://:§@cache:6379",
        "app:§@tcp(db:3306)/app",
        "mysql -u root -p§ shop",
        "sshpass -p '§' ssh host",
        "docker login -u bob -p § registry.test",
        "redis-cli -h cache -a §",
        "curl -s -u bob:§ https://api.test",
        "tool --password §",
        "echo '§' | docker login --password-stdin",
        "CREATE USER bob IDENTIFIED BY '§';",
        "ALTER ROLE bob WITH PASSWORD '§';",
        "ConvertTo-SecureString \"§\" -AsPlainText",
        "machine api.test login bob password §",
        "smtp.login('bob', '§')",
        "user,password\nbob,§",
        "ユーザー,パスワード\nbob,§",
    ];
    for value in [["sakura", "2031"].concat(), ["Tr0ub", "4dor&3"].concat(), ["Blue#", "Sky77!"].concat()] {
        assert_finds(&secrets(), &value, &templates);
    }
    assert_finds(
        &secrets(),
        "sunflower",
        &["DB_PASSWORD=§", "mysql://app:§@db/app", "password = '§'", "パスワード: §"],
    );
    assert_finds(&secrets(), &["p@ss", "/W0rd9"].concat(), &["password=§", "amqp://app:§@queue.internal/"]);
}

#[test]
fn a_password_of_plain_words_is_found_where_no_variable_would_stand() {
    let templates = [
        "db:\n  password: §\n  port: 1",
        "spring.datasource.password=§",
        "host=db password=§ dbname=shop",
        "Server=db;Password=§;",
        "CREATE USER bob WITH PASSWORD '§';",
        "user,password\nbob,§",
        "my password is §",
        "パスワードは§です",
        "비밀번호는 §입니다",
    ];
    let word = ["sun", "flower"].concat();
    assert_finds(&secrets(), &word, &templates);
    assert_passes(&secrets(), &word, &["password = §", "connect(password=§)", "  password: §,", "reset_password: §"]);
    for word in ["required", "encrypted", "incorrect", "SecretStr", "userInput", "plaintext"] {
        assert_passes(&secrets(), word, &templates);
    }
}

#[test]
fn a_password_with_spaces_is_found_unless_it_is_a_message() {
    let templates = ["PASSPHRASE='§'", r#"{"password": "§"}"#, "the password is \"§\""];
    assert_finds(&secrets(), &["purple", "monkey", "dishwasher"].join(" "), &templates);
    assert_finds(&secrets(), &["qzkv", "hxwj", "bnqt", "fzpk"].join(" "), &["SMTP_PASS=§", "password: '§'"]);
    for message in ["Choose a long one", "must be at least 8 characters", "This field is required."] {
        assert_passes(&secrets(), message, &templates);
    }
}

#[test]
fn a_generated_password_is_found_though_it_looks_like_code() {
    assert_finds(&secrets(), &["(k7&&Zq", "%x2J!vT9w"].concat(), &["SECRET_KEY = '§'", "DB_PASSWORD=§"]);
}

#[test]
fn a_pin_is_found() {
    assert_finds(&secrets(), &["79", "38", "63"].concat(), &["PIN: §", "card_pin=§"]);
    assert_passes(&secrets(), "", &["LED_PIN=13", "pin: GPIO17"]);
}

#[test]
fn an_unknown_token_is_found_in_a_sentence() {
    let sentences = ["§", "I tried § and got a 401.", "Why is `§` refused?", "これ§で失敗します", "값은§입니다"];
    let bodies = [random(Alnum, 24), random(Lower, 30), random(Hex, 40)];
    for value in bodies.map(|body| format!("acme_{body}")).into_iter().chain([random(Alnum, 40)]) {
        assert_finds(&secrets(), &value, &sentences);
    }
}

#[test]
fn a_value_that_is_unlike_an_id_needs_less_of_a_name() {
    assert_finds(&secrets(), &random(Alnum, 40), &["WEATHER=§", "weather = '§'"]);
    assert_finds(&secrets(), &uuid(), &["ACME_KEY=§", "client_secret: §"]);
}

#[test]
fn a_basic_login_is_found() {
    let login = STANDARD.encode(["bob:", "sakura", "2031"].concat());
    assert_finds(&secrets(), &login, &["Authorization: Basic §", r#"{"auth": "§"}"#]);
}

#[test]
fn an_aws_secret_is_found_beside_its_access_key() {
    let (key, secret) = (format!("AKIA{}", random(Upper, 16)), random(Base64, 40));
    assert_eq!(found(&secrets(), &format!("deploy,{key},{secret}")), [key, secret]);
}

#[test]
fn a_json_web_key_is_found() {
    assert_finds(&secrets(), &random(Alnum, 43), &[r#"{"kty":"EC","crv":"P-256","d":"§"}"#]);
    assert_passes(&secrets(), &random(Alnum, 43), &[r#"{"kty":"EC","x":"§"}"#, r#"{"d":"§"}"#]);
}

#[test]
fn any_services_webhook_is_found() {
    assert_finds(&secrets(), &random(Lower, 26), &["https://chat.acme.io/hooks/§"]);
}

#[test]
fn a_seed_phrase_is_found() {
    let phrase = "lamp orbit velvet canyon spoon ripple maple drift hollow quartz ember tunnel";
    assert_finds(&secrets(), phrase, &["MNEMONIC=\"§\"", "my seed phrase is §."]);
}

#[test]
fn a_private_key_is_found_whole_or_cut_short() {
    let label = ["RSA PRIVATE", "KEY-----"].join(" ");
    let lines = [format!("-----BEGIN {label}"), random(Base64, 64), random(Base64, 63), format!("-----END {label}")];
    for separator in [
        "\n",
        "\r\n",
        "\\n",
        "\\n\" +\n  \"",
        " ",
        "\n    12\t",
        "\n2026-03-01T10:00:00.000Z INFO [deploy-worker-1] stdout: ",
    ] {
        assert_finds(&secrets(), &lines.join(separator), &["§", "key = \"§\";"]);
    }
    assert_finds(&secrets(), &lines[..3].join("\n"), &["§\nWhat is wrong with it?"]);
    assert_passes(&secrets(), &label, &["if pem.starts_with(\"-----BEGIN §\") {", "-----BEGIN §\n...\n-----END §"]);
}

#[test]
fn disguises_are_seen_through() {
    let token = github_token();
    let (head, tail) = token.split_at(22);
    let disguised = [
        full_width(&token),
        format!("{head}\x1b[1;31m{tail}"),
        format!("{head}\u{200b}{tail}"),
        format!("{head}\n{tail}"),
        format!("{head}\\\n  {tail}"),
        format!("{}\n{}", &token[..6], &token[6..]),
        token.replace('_', "%5F"),
        token.replace('_', "\\u005f"),
        STANDARD.encode(&token),
        STANDARD.encode(STANDARD.encode(format!("token: {token}"))),
    ];
    for value in disguised {
        assert_finds(&secrets(), &value, &["The build failed with § again", "ビルドが失敗した理由は§です"]);
    }
    assert_finds(&secrets(), &token, &["a\\n§\\nb", "\x1b[32m§\x1b[0m", "\\u001b[32m§", "x%3D§%26y", "x%253D§"]);
}

#[test]
fn a_long_text_is_searched_to_its_end() {
    let padding = "\x1b[32mok\x1b[0m line\n".repeat(40_000);
    let rows = format!("1,{}\n", random(Hex, 32)).repeat(20_000);
    let text = format!("{padding}{}\n{padding}id,token\n{rows}", github_token());
    assert_eq!(secrets().find(&text).len(), 20_001);
}

#[test]
fn hashes_ids_and_public_keys_pass() {
    let hashes = [
        "commit §",
        "What broke in §?",
        "checksum = \"§\"",
        "cache_key=§",
        "token_hash: §",
        "sha1: §",
        "Fix token bug (§)",
        "token 0x§",
    ];
    assert_passes(&secrets(), &random(Hex, 40), &hashes);

    assert_passes(
        &secrets(),
        &uuid(),
        &[
            "request_id=§",
            "auth failed for user §",
            "key_id: §",
            "session_id=§",
            "<li key='§'>",
            "order_key: §",
            "Idempotency-Key: §",
        ],
    );
    let ids = ["see cus_§ in the dashboard", "\"id\": \"§\"", "nextPageToken: §", "public_key = \"§\"", "pk_live_§"];
    assert_passes(&secrets(), &random(Alnum, 28), &ids);
    let data =
        ["\"integrity\": \"sha512-§==\"", "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5§ bob@laptop", "data:image/png;base64,§"];
    assert_passes(&secrets(), &random(Base64, 86), &data);
}

#[test]
fn placeholders_and_references_pass() {
    let values = [
        "${DB_PASSWORD}",
        "$DB_PASSWORD",
        "{{ vault_password }}",
        "<your-password>",
        "%DB_PASSWORD%",
        "your_api_key_here",
        "changeme",
        "YOURSECRETKEYGOESHERE",
        "xxxxxxxx",
        "********",
        "[REDACTED:password:1a2b3c4d]",
        "/run/secrets/db_password",
        "os.environ[\"DB_PASSWORD\"]",
        "process.env.S3_SECRET",
    ];
    for value in values {
        assert_passes(&secrets(), value, &["PASSWORD=§", "api_key: §", "secret = '§'", "https://bob:§@db.internal"]);
    }
}

#[test]
fn talk_about_passwords_passes() {
    let texts = [
        "if password1 != password2: raise ValueError('Passwords differ')",
        "let password = read_password(&mut stdin)?;",
        "password: String!",
        r"/^https?:\/\/(?:\S+(?::\S*)?@)?/",
        "exports.SigV4Signer = AwsSdkSigV4Signer;",
        "password_min_length = 12",
        "PWD=/home/bob/app2",
        "The password is hashed with argon2id before it is stored.",
        "The password must be base64-encoded.",
        "パスワードはSHA256でハッシュ化します",
        "비밀번호는 8자 이상이어야 합니다",
        "token_type: Bearer",
        "pw = pwd.getpwnam(name)",
        "login: see docs/oauth2",
        "ログイン / ログアウトを直して",
        "max_tokens: 100000",
        "docker run -d mongo -p 27017:27017",
        "mysql -u root -p shop2024",
        "git@github.com:acme/app.git",
    ];
    assert_passes(&secrets(), "", &texts);
}

#[test]
fn ids_versions_templates_and_sealed_values_pass() {
    let hash = random(Hex, 40);
    let places =
        ["uses: actions/create-github-app-token@§ # v2", "§ Cache the credentials\n§ Refresh the token\n§ Other"];
    assert_passes(&secrets(), &hash, &places);
    assert_passes(
        &secrets(),
        &hash[..32],
        &["\"session_id\": \"§\",", "Agent-Session: §", "<meta name=\"csrf-token\" content=\"§\">"],
    );
    assert_finds(
        &secrets(),
        &hash[..32],
        &["Cookie: session_id=§", "session_token: §", "csrf_secret: §", "the token:\n§ and more"],
    );
    let code = [
        "\tacme.dev/auth-token v0.0.0-20260410103409-4f9c1ab07de3\n\
         \tacme.dev/lib v1.2.4-0.20260410103409-4f9c1ab07de3\n\tacme.dev/b v1.0.0",
        "password: {{ .Values.db.password | b64enc }}",
        "  password: String?\n  newPassword: String!",
        "Each user has a name, a password, and a role in the group.\nFor example, ann2024x, who runs the shop",
        "echo \"$PGP_PASSPHRASE\" > $HOME/passphrase.txt",
        "keyReader := hkdf.New(sha256.New, key)",
    ];
    assert_passes(&secrets(), "", &code);
    let sealed = [
        "password: ENC[AES256_GCM,data:§,iv:§,tag:§,type:str]",
        "encryptedData:\n  password: AgB§§§§",
        "API_TOKEN=\"encrypted:§\"",
    ];
    assert_passes(&secrets(), &random(Alnum, 40), &sealed);
}

#[test]
fn a_weak_literal_in_the_code_of_a_test_passes() {
    assert_passes(
        &secrets(),
        "s3cret",
        &["func TestLogin(t *testing.T) {\n\tu := User{pass: \"§\"}", "login(password='§')\nassert ok"],
    );
    assert_finds(&secrets(), "s3cret", &["u := User{pass: \"§\"}", "DB_PASSWORD=§\nassert ok"]);
    assert_finds(&secrets(), "Xk92mQ7vLp", &["login(password='§')\nassert ok"]);
}

#[test]
fn lines_of_pgpass_and_passwords_for_apps() {
    assert_finds(
        &secrets(),
        "Birch9valley17",
        &["db.corp.internal:5432:sales:report:§", "see\n*:*:*:app:§\n", "10.0.0.7:6432:*:app:§"],
    );
    assert_passes(&secrets(), "Birch9valley17", &["src/db.rs:5432:12:note:", "fe80:5432:a1:b2:§"]);
    assert_finds(
        &secrets(),
        "wqzk tmhr xbve ndlp",
        &["the app password is §", "アプリパスワードは § です", "앱 비밀번호는 § 입니다"],
    );
}

#[test]
fn base64_that_is_wrapped_over_lines() {
    use base64::Engine;
    for lead in ["", "# 設定\n", "name = shop\nport = 80\nmode = production\nregion = north\nowner = sales\n"] {
        let encoded =
            base64::engine::general_purpose::STANDARD.encode(format!("{lead}key = {}\nend = 終\n", github_token()));
        for (width, gap) in [(76, "\n"), (64, "\r\n"), (40, "\n    "), (50, "\n")] {
            let lines = Vec::from_iter(encoded.as_bytes().chunks(width).map(|line| str::from_utf8(line).unwrap()));
            assert_finds(&secrets(), &lines.join(gap), &["§\n", "data: |\n    §\nnext: 1"]);
        }
    }
}

#[test]
fn a_tick_or_an_indent_beside_a_name_makes_no_column_of_the_lines_below() {
    let lines = "\ncontinue\nt.signaturesStripped++\nXk92mQ7vLp\n";
    assert_passes(&secrets(), lines, &["PASS ✓§", "Enter the password —§"]);
    assert_passes(&secrets(), &lines.replace('\n', "\n\t"), &["const (\n\tPassword§"]);
}

#[test]
fn numbered_rows_under_a_header_are_a_table_and_no_listing() {
    let rows =
        String::from_iter((1..12).map(|number| format!("{number}\tbob\t{}\n", if number == 9 { "§" } else { "" })));
    assert_finds(&secrets(), &["Xk92m", "Q7vLp"].concat(), &[&format!("id\tuser\tpassword\n{rows}")]);
}
