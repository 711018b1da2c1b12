//! What a few plain words sound like. They are asked last, when an answer's shape has not decided.

use crate::stages::diagnose::output::{mentions, words};

/// Words with which something says that it went wrong, unless they are denied or counted.
#[rustfmt::skip]
const TROUBLE: &[&str] = &[
    "not", "cannot", "unable", "fail", "fails", "failed", "failure", "failing", "err", "fatal", "panic", "crash",
    "crashed", "abort", "aborted", "terminated", "killed", "invalid", "illegal", "unknown", "unexpected", "unsupported",
    "unrecognized", "unhandled", "malformed", "corrupt", "corrupted", "bad", "wrong", "broken", "expecting", "missing",
    "required", "requires", "must", "denied", "refused", "rejected", "forbidden", "unauthorized", "unauthorised",
    "unauthenticated", "blocked", "banned", "expired", "revoked", "unavailable", "unreachable", "unhealthy",
    "unresponsive", "disconnected", "offline", "down", "lost", "closed", "reset", "timeout", "exceeded", "exhausted",
    "overloaded", "busy", "maintenance", "degraded", "cancelled", "canceled", "declined", "skipped", "disabled",
    "deprecated", "insufficient", "impossible", "undefined", "nan", "sorry", "oops", "unfortunately", "please",
    "captcha", "problem", "eof", "errno", "panicked",
];
/// The same, as parts of a text: phrases, and the stems of other languages.
#[rustfmt::skip]
const TROUBLE_PHRASES: &[&str] = &[
    "timed out", "no such", "no longer", "has no attribute", "out of range", "out of memory", "hang up", "went wrong",
    "gone away", "try again", "too many", "high load", "high demand", "object object", "make sure", "ensure ",
    "could be due", "may be due", "need to ", "you need", "log in", "sign in", "fehler", "fehlgeschlagen", "nicht ",
    "ungültig", "verweigert", "erreur", "échec", "échou", "introuvable", "n'est pas", "n'a pas", "refusé", "falló",
    "fallo ", "fallid", "no se p", "no se ha", "no está", "no disponible", "inválid", "ocurrió", "falha", "falhou",
    "não ", "erro ", "errore", "fallit", "impossibile", "non è", "ошибк", "не удал", "невозможно", "недоступ",
    "не найден", "не подключ", "сбой", "отказ", "помилк", "błąd", "nie udało", "mislukt", "fout ", "hata", "başarısız",
    "lỗi", "thất bại", "gagal", "エラー", "失敗", "できません", "できなかった", "れていません", "していません", "無効",
    "不正", "未接続", "未設定", "タイムアウト", "キャンセル", "してください", "必要です", "失败", "错误", "錯誤",
    "异常", "異常", "出错", "无法", "無法", "不能", "不可用", "超时", "拒绝", "无效", "未连接", "未登录", "未配置",
    "未授权", "过期", "请先", "请检查", "请稍后", "繁忙", "실패", "오류", "에러", "수 없", "지 않", "필요합니다",
    "만료", "(char ", "не работ",
];
const DENIALS: &[&str] = &["no", "zero", "nothing", "none", "without", "never"];
/// Clauses that name trouble only to say that there is none, or that a search found nothing.
#[rustfmt::skip]
const NO_TROUBLE: &[&str] = &[
    "not find any", "not have any", "not contain any", "not find a match", "not return any", "not match any",
    "keine fehler", "ohne fehler", "aucune erreur", "sans erreur", "sin errores", "ошибок нет", "без ошибок",
    "はありません", "がありません", "なし", "无错误", "没有错误", "无异常", "오류 없", "오류가 없", "please create",
    "please add",
];
#[rustfmt::skip]
const SUCCESS: &[&str] = &[
    "ok", "okay", "fine", "good", "well", "healthy", "ready", "running", "connected", "online", "up", "alive", "active",
    "available", "operational", "working", "idle", "done", "complete", "completed", "success", "successful",
    "successfully", "succeeded", "passed", "valid", "enabled", "authenticated", "logged", "signed", "clean", "true",
    "yes", "found", "works", "fonctionne", "funktioniert", "funciona",
];
#[rustfmt::skip]
const SUCCESS_PHRASES: &[&str] = &[
    "✅", "✓", "✔", "🟢", "正常", "成功", "完了", "接続済", "接続されています", "接続しています", "稼働", "已连接",
    "已登录", "完成", "정상", "성공", "연결됨", "완료", "erfolgreich", "verbunden", "in ordnung", "succès", "réussi",
    "connecté", "éxito", "correctamente", "conectado", "sucesso", "успешно", "подключен", "работа", "연결되",
];
#[rustfmt::skip]
const NOTHING_FOUND: &[&str] = &[
    "there are no", "there is no", "you have no", "has no ", "is empty", "(empty)", "ありません",
    "見つかりませんでした", "なし", "没有", "暂无", "未找到", "없습니다", "keine ", "aucun", "no hay", "no se encontr",
];
/// "No" before one of these says that the tool had nothing to work with, not that a list is empty.
#[rustfmt::skip]
const ESSENTIALS: &[&str] = &[
    "response", "output", "answer", "reply", "content", "information", "connection", "session", "key", "token",
    "credentials", "access", "permission", "instance", "instances", "browser", "client",
];
#[rustfmt::skip]
const CUT_OFF: &[&str] = &[
    "disconnected", "not connected", "no connection", "unreachable", "not reachable", "unavailable", "not available",
    "unhealthy", "degraded", "offline", "down", "not running", "not installed", "not initialized", "not configured",
    "connection failed", "未接続", "未连接",
];
const SIGNED_OUT: &[&str] = &["unauthenticated", "not authenticated", "not logged in", "logged out", "signed out"];
/// Parts of which nearly every cause in the catalogue has one.
#[rustfmt::skip]
const CATALOGUED: &[&str] = &[
    "not ", "n't ", "no such", "no module", "no route", "no space", "no version", "no python", "which: no", "missing",
    "unable", "cannot", "fail", "error", "exception", "denied", "refused", "invalid", "exceed", "exhausted", "too many",
    "too low", "limit", "unauth", "forbidden", "unavailable", "unreachable", "gateway", "required", "locked", "in use",
    "already", "please", "spawn", "enoent", "econn", "enotfound", "etimedout", "eai_again", "errno", "expired",
    "credentials", "certificate", "different node", "read-only", "untrusted", "insufficient", "unknown", "executable",
    "127", "9009", "timed out", "hang up", "disconnected", "reset", "closed", "proxy", "high load", "heavy load", "high demand",
    "overloaded", "no longer", "nicht", "falsch", "pas reconnu", "no se reconoce", "não", "non è", "не является",
    "명령", "コマンド", "ません", "必要", "拒否", "不是", "无法", "未", "找不到", "拒绝", "\u{fffd}",
];

/// Whether a text is worth a search of the catalogue. A healthy answer so compiles no pattern.
pub(in crate::stages::diagnose) fn may_be_catalogued(text: &str) -> bool {
    let lower = text.to_lowercase();
    mentions(&lower, CATALOGUED) || (mentions(&lower, &["http", "status"]) && words(&lower).any(is_error_status))
}

/// Whether some clause says that something went wrong.
pub(super) fn is_troubled(lower: &str) -> bool {
    let text = lower.replace("can't", "cannot").replace("n't", " not").replace(". ", "\n");
    let mut clauses = text.split(['\n', ',', ';', '。', '，', '、']).map(str::trim);
    clauses.any(|clause| !is_tally(clause) && !mentions(clause, NO_TROUBLE) && names_trouble(clause))
}

fn names_trouble(clause: &str) -> bool {
    // A file called `error.log` or a job called `failed-mail` is one word, and no trouble.
    let written: Vec<_> = clause.split_whitespace().collect();
    let words: Vec<_> = written.iter().map(|word| word.trim_matches(|c: char| !c.is_alphanumeric())).collect();
    let is_trouble = |word: &str| TROUBLE.contains(&word) || word.ends_with("error") || word.ends_with("exception");
    let is_excused = |at: usize| {
        let is_counted =
            at > 0 && written[at - 1].trim_start_matches('(').parse::<u32>().is_ok() && !is_error_status(words[at - 1]);
        is_counted || words[at.saturating_sub(3)..at].iter().any(|word| DENIALS.contains(word))
    };
    mentions(&format!("{clause} "), TROUBLE_PHRASES)
        || (0..words.len()).any(|at| is_trouble(words[at]) && !is_excused(at))
}

/// "Failed jobs: 0", "Rate limit exceeded: false".
fn is_tally(clause: &str) -> bool {
    let Some((_, value)) = clause.split_once([':', '：']) else { return false };
    let value = value.trim_matches(['*', ' ']);
    let is_number = value.starts_with(|c: char| c.is_ascii_digit()) && words(value).count() <= 2;
    (!value.is_empty() && means_none(value)) || (is_number && !words(value).any(is_error_status))
}

fn is_error_status(word: &str) -> bool {
    word.parse().is_ok_and(|status: u16| (400..600).contains(&status))
}

pub(super) fn affirms(lower: &str) -> bool {
    words(lower).any(|word| SUCCESS.contains(&word)) || mentions(lower, SUCCESS_PHRASES)
}

/// "No results", "The queue is empty".
pub(super) fn found_nothing(lower: &str) -> bool {
    let opens_with_none = words(lower).next().is_some_and(|first| DENIALS.contains(&first));
    opens_with_none || mentions(lower, NOTHING_FOUND) || mentions(lower, NO_TROUBLE)
}

/// "No response", "No API key configured", "No project loaded". In the plural, the last two only count.
pub(super) fn lacks_an_essential(lower: &str) -> bool {
    let said = lower.split_once(": no ").map_or(lower, |(label, _)| &lower[label.len() + 2..]);
    let opening: Vec<_> = words(said).take(4).collect();
    let ["no", rest @ ..] = opening.as_slice() else { return false };
    let is_unprepared =
        |pair: &[&str]| !pair[0].ends_with('s') && ["loaded", "open", "selected", "configured"].contains(&pair[1]);
    rest.iter().any(|word| ESSENTIALS.contains(word)) || rest.windows(2).any(is_unprepared)
}

/// Whether the value of a state says that its subject cannot be used.
pub(super) fn is_cut_off(state: &str) -> bool {
    CUT_OFF.contains(&bare(state).as_str()) || is_signed_out(state)
}

pub(super) fn is_signed_out(state: &str) -> bool {
    SIGNED_OUT.contains(&bare(state).as_str())
}

fn bare(state: &str) -> String {
    const LONGEST_STATE: usize = 40;
    let state = &state[..state.floor_char_boundary(LONGEST_STATE)];
    state.trim_matches(|c: char| !c.is_alphanumeric()).to_lowercase().replace(['_', '-'], " ")
}

pub(super) fn means_none(lower: &str) -> bool {
    const NONE: &[&str] = &[
        "",
        "none",
        "null",
        "nil",
        "no",
        "false",
        "0",
        "-",
        "n/a",
        "ok",
        "success",
        "[]",
        "{}",
        "(none)",
        "undefined",
        "なし",
        "无",
    ];
    let value = lower.trim().trim_end_matches('.');
    NONE.contains(&value) || ["no error", "0 ", "0,", "none,"].iter().any(|start| value.starts_with(start))
}
