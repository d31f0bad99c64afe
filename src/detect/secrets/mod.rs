//! Credentials. One pass starts from names such as `password`, the other from long tokens.

mod assignment;
mod commands;
mod format_index;
mod formats;
mod harmless;
mod key_material;
mod names;
mod plain_words;
mod randomness;
mod search;
mod sentence;
mod stored;
mod strength;
mod tokens;
mod unknown;
mod value;
mod web;
mod words;
mod wrapped;

use super::finding::Finding;
use super::keywords::Keywords;
use super::table::Tables;
use commands::Command;
use search::Search;
pub use stored::{stored_secrets, variable_secrets};
pub use strength::{is_distinctive, is_guessable};
use value::Role;

const MAX_BASE64_LAYERS: usize = 2;

#[derive(Clone, Copy)]
enum Cue {
    Name(Role),
    Command(Command),
    Arguments,
    Login,
    SeedPhrase,
    Webhook,
    Cookie,
    PrivateKey,
    JsonWebKey,
}

static CUES: Keywords<Cue, 28> = Keywords::new([
    (Cue::Name(Role::Password), "pw,pass,passwd,password,passphrase,passcode,pwd,pswd,psk"),
    (Cue::Name(Role::Hint), "auth,session,sessionid,sid,private,license,licence,sig,amz-signature,pat,jwt,hmac,api"),
    (Cue::Name(Role::Hint), "?code,&code,?appid,&appid,認証,인증"),
    (Cue::Name(Role::Key), "key,キー,鍵,키"),
    (Cue::Name(Role::Token), "token,credential,credentials,cred,creds,bearer,authorization,apikey"),
    (Cue::Name(Role::Token), "トークン,シークレット,秘密鍵,認証情報,ﾄｰｸﾝ,토큰,시크릿,비밀키,인증키,密钥,令牌"),
    (Cue::Name(Role::Secret), "secret"),
    (Cue::Name(Role::Password), "パスワード,パスフレーズ,パスコード,暗証番号,ﾊﾟｽﾜｰﾄﾞ,密码,密碼"),
    (Cue::Name(Role::Password), "passwort,kennwort,contraseña,senha,mot de passe,пароль,pin,pincode"),
    (Cue::Name(Role::Password), "비밀번호,비밀 번호,비번,패스워드,암호"),
    (Cue::Command(Command::UserAndPassword), "curl "),
    (Cue::Command(Command::AttachedPassword), "mysql ,mysqldump ,mysqladmin ,mariadb ,mariadb-dump "),
    (Cue::Command(Command::Password(b'p')), "sshpass ,login -,mongo ,mongosh ,mongodump ,mongorestore ,psexec "),
    (Cue::Command(Command::Password(b'a')), "redis-cli "),
    (Cue::Command(Command::Password(b'w')), "ldapsearch ,ldapadd ,ldapmodify "),
    (Cue::Command(Command::Password(b'P')), "sqlcmd ,mosquitto_pub ,mosquitto_sub ,ipmitool ,zip -"),
    (Cue::Command(Command::Last), "net use ,htpasswd -"),
    (Cue::Login, "login with,log in with,logged in with,login:,account:,admin /,root /,sqlplus ,oracle:thin:"),
    (Cue::Login, "アカウント,ログイン,계정,아이디,로그인"),
    (Cue::Command(Command::Quoted), "identified ,securestring "),
    (Cue::Command(Command::Piped), "echo "),
    (
        Cue::Arguments,
        "credential(,credentials(,connect(,connection(,login(,auth(,auth=(,authenticate(,authentication(,credential]::new(",
    ),
    (Cue::Arguments, "jwt.sign(,jwt.verify(,jwt.encode(,jwt.decode(,createhmac("),
    (Cue::SeedPhrase, "mnemonic,seed phrase,seed_phrase,seedphrase,recovery phrase,シードフレーズ,ニーモニック,니모닉"),
    (Cue::Webhook, "hook/,hooks/"),
    (Cue::Cookie, "cookie,cookies"),
    (Cue::PrivateKey, "private key,private-lines:"),
    (Cue::JsonWebKey, "\"kty\""),
]);

pub(super) fn find(text: &str) -> Vec<Finding> {
    find_through_base64(text, MAX_BASE64_LAYERS)
}

fn find_through_base64(text: &str, layers: usize) -> Vec<Finding> {
    let deeper = |decoded: &str| find_through_base64(decoded, layers - 1);
    let find_in_decoded = (layers > 0).then_some(&deeper as _);
    let mut search = Search { text, bytes: text.as_bytes(), find_in_decoded, ..Search::default() };
    search.follow_cues();
    search.find_url_passwords();
    search.find_pgpass_lines();
    search.find_tokens();
    search.findings.retain(|finding| finding.certain || !harmless::is_harmless(text.as_bytes(), &finding.range));
    search.findings
}

impl Search<'_> {
    fn follow_cues(&mut self) {
        let mut tables = Tables::default();
        // Each rule says how far it has read, so that no stretch is read again for every cue inside it.
        let (mut name_end, mut command_end, mut cookie_end, mut key_end) = (0, 0, 0, 0);
        let mut object_end = 0;
        CUES.find(self.bytes, |cue, word| match cue {
            Cue::Name(role) if word.end > name_end => name_end = self.follow_name(role, word, &mut tables),
            Cue::Command(command) if word.start >= command_end => command_end = self.read_command(command, word),
            Cue::Arguments => self.read_arguments(word.end),
            Cue::Login => self.read_login(word.start),
            Cue::SeedPhrase => self.read_seed_phrase(word.end),
            Cue::JsonWebKey if word.start >= object_end => object_end = self.read_json_web_key(word.start, object_end),
            Cue::Webhook => self.read_webhook(word.end),
            Cue::Cookie if word.start >= cookie_end => cookie_end = self.read_cookies(word),
            Cue::PrivateKey if word.start >= key_end => key_end = self.read_private_key(word, &mut tables),
            _ => {}
        });
    }
}
