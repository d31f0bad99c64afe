//! Seeded inputs.

use fastrand::Rng;
use serde_json::{Value, json};

pub const PROMPT: &str = "The checkout test has failed since yesterday's merge. Please look at the retry logic in \
    src/payment/client.ts, say why the second request is sent twice, and fix it without a new dependency. 日本語で。";

/// A server's log without a finding; or the start of the file that `HOOKCTL_BENCH_LOG` names, repeated as needed.
pub fn log(bytes: usize) -> String {
    let own = std::env::var_os("HOOKCTL_BENCH_LOG").map(|path| std::fs::read_to_string(path).unwrap());
    let (mut random, mut text) = (Rng::with_seed(7), String::new());
    while text.len() < bytes {
        text += &own.clone().unwrap_or_else(|| log_line(&mut random));
    }
    text.truncate(text.floor_char_boundary(bytes));
    text
}

fn log_line(random: &mut Rng) -> String {
    let time = format!(
        "2026-03-{:02}T{:02}:{:02}:{:02}.{:03}Z",
        random.u8(1..29),
        random.u8(..24),
        random.u8(..60),
        random.u8(..60),
        random.u16(..1000)
    );
    let (id, number) = (random.u64(..), random.u32(..90_000));
    match random.u8(..7) {
        0 => format!(
            "{time} INFO  http: 10.2.{}.{} \"GET /api/v2/orders/{number}?page=2 HTTP/1.1\" 200 {}\n",
            id % 250,
            id % 199,
            id % 9000
        ),
        1 => format!(
            "{{\"time\":\"{time}\",\"level\":\"warn\",\"msg\":\"cache miss\",\"key\":\"user:{number}\",\"trace_id\":\"{id:016x}\"}}\n"
        ),
        2 => format!("{time} ERROR auth: token expired for account {number}, asking for the password again\n"),
        3 => format!("    at com.example.shop.OrderService.submit(OrderService.java:{})\n", number % 900),
        4 => format!(
            "{time} DEBUG db: SELECT id, total FROM orders WHERE customer_id = $1 LIMIT 50 -- {}ms\n",
            number % 70
        ),
        5 => format!("{time} INFO  注文 {number} を受け付けました。주문이 접수되었습니다.\n"),
        _ => format!("{time} INFO  worker-{}: job {id:x} finished in {}.{}s\n", id % 8, number % 60, id % 10),
    }
}

pub fn settings(hooks: usize) -> Value {
    let handler = |number| json!({"type": "command", "command": format!("cat | tr a b | sed s/x/{number}/")});
    let group = |number| json!({"matcher": "Edit|Write", "hooks": [handler(number)]});
    json!({
        "model": "opus",
        "permissions": {"allow": ["Bash(npm test)", "Read"], "deny": ["Read(.env)"]},
        "hooks": {"PostToolUse": (0..hooks).map(group).collect::<Vec<_>>()},
    })
}

pub fn names(count: usize) -> Vec<String> {
    let mut random = Rng::with_seed(11);
    (0..count)
        .map(|number| format!("{}{number}", (0..random.usize(4..12)).map(|_| random.lowercase()).collect::<String>()))
        .collect()
}
