//! Whatever a server answers or logs, the judge gives a judgement.

use serde_json::{Value, json};

use super::{Answer, judge_answer};
use crate::model::{RpcError, fuzz};

#[test]
fn fuzz_answer() {
    let samples = [
        r#"{"content":[{"type":"text","text":"{\"ok\":false,\"error\":{\"code\":401}}"}],"structuredContent":{"items":[]}}"#,
        "```json\n{'status': 'error', 'detail': None, 'errors': [{'message': 'Rate limit exceeded'}]}\n```",
        "Traceback (most recent call last):\n  File \"/a/b.py\", line 3, in <module>\nModuleNotFoundError: No module named 'x'",
        "\x1b[31m2026-01-02T03:04:05Z ERROR\x1b[0m Error: spawn C:\\bin\\tool.cmd ENOENT\n    at run (node:child:1:2)",
        "status: failed\nerror:\n  - connect ECONNREFUSED 127.0.0.1:6379\n| a | b |\n<html><title>502 Bad Gateway</title>",
        "エラー: 接続に失敗しました。 Ошибка: İstek başarısız. The editor is not connected. No results found.",
    ];
    fuzz::run("answer", &samples, |bytes| {
        let text = String::from_utf8_lossy(bytes);
        let in_a_result = |is_error| json!({ "content": [{ "type": "text", "text": text }], "isError": is_error });
        let whole: Option<Value> = serde_json::from_str(&text).ok();
        for result in [in_a_result(false), in_a_result(true)].iter().chain(&whole) {
            judge_answer(&Answer { tool: "status", reply: Ok(result), stderr: "" });
        }
        let error = RpcError { code: -32603, message: "failed".to_owned(), data: whole };
        judge_answer(&Answer { tool: "status", reply: Err(&error), stderr: &text });
    });
}
