use std::fs;

use chrono::{DateTime, TimeDelta, Utc};
use serde_json::{Value, json};
use tempfile::tempdir;

use super::database::FILE_NAME;
use super::retention::{MOST_PROBES, PROBES_KEPT};
use super::*;
use crate::model::cause::SlowHandshake;
use crate::model::redact::Redactor;
use crate::model::{Definition, Depth, RawFinding, State, Verdict};

fn noon() -> DateTime<Utc> {
    "2026-03-02T12:00:00Z".parse().unwrap()
}

fn add(store: &Store, verdict: &Verdict) {
    store.add_probe("s", "f", verdict, |_| {}).unwrap();
}

fn all(store: &Store) -> Vec<Verdict> {
    store.probes("s", DateTime::UNIX_EPOCH).unwrap().into_iter().map(|recorded| recorded.verdict).collect()
}

#[test]
fn a_verdict_comes_back_whole_after_a_restart() {
    let folder = tempdir().unwrap();
    let mut verdict = Verdict::sample(noon(), [State::Warn, State::Pass, State::Pass]);
    verdict.layers.call.depth = Some(Depth::Inner);
    verdict.called = Some(Redactor::default().text("help"));
    verdict.findings = vec![
        Redactor::default()
            .finding(&RawFinding::warning(SlowHandshake::Plain { took: "20".into(), limit: "30".into() })),
    ];
    add(&Store::open(folder.path()).unwrap(), &verdict);
    assert_eq!(all(&Store::open(folder.path()).unwrap()), [verdict]);
}

#[test]
fn a_probe_that_was_overtaken_gives_only_a_newer_call() {
    let later = noon() + TimeDelta::seconds(5);
    let older = Verdict::sample(noon(), [State::Warn, State::Pass, State::Fail]);
    for (newer_call, wanted) in [(State::Pass, State::Pass), (State::Skipped, State::Fail)] {
        let folder = tempdir().unwrap();
        let store = Store::open(folder.path()).unwrap();
        add(&store, &Verdict::sample(later, [State::Pass, State::Pass, newer_call]));
        add(&store, &older);
        let latest = store.latest_probe("s").unwrap().unwrap().verdict;
        assert_eq!(latest.layers.states(), [State::Pass, State::Pass, wanted]);
        assert_eq!(all(&store), [older.clone(), latest]);
    }
}

#[test]
fn a_probe_from_a_clock_that_ran_ahead_is_replaced() {
    let folder = tempdir().unwrap();
    let store = Store::open(folder.path()).unwrap();
    add(&store, &Verdict::sample(Utc::now() + TimeDelta::days(30), [State::Pass; 3]));
    add(&store, &Verdict::sample(noon(), [State::Fail, State::Skipped, State::Skipped]));
    assert_eq!(store.latest_probe("s").unwrap().unwrap().verdict.at, noon());
}

#[test]
fn what_format_1_stored_opens_whole() {
    let folder = tempdir().unwrap();
    let rows = [include_str!("migrations/1.sql"), include_str!("format-1.sql"), "PRAGMA user_version = 1"].concat();
    let in_memory = Connection::open_in_memory().unwrap();
    for database in [&in_memory, &Connection::open(folder.path().join(FILE_NAME)).unwrap()] {
        database.execute_batch(&rows).unwrap();
    }
    let store = Store::open(folder.path()).unwrap();
    let (record, verdict) = (store.record("s").unwrap(), all(&store).remove(0));
    for (column, read) in [
        ("value FROM settings", json!(store.settings().unwrap())),
        ("preferences FROM servers", json!(record.preferences)),
        ("ledger FROM servers", json!(record.schedule)),
        ("details FROM details", json!(store.details("s").unwrap())),
        ("limit_source FROM probes", json!(verdict.limit.source)),
        ("findings FROM probes", json!(verdict.findings)),
        ("revision FROM revisions", json!(store.revisions("s").unwrap()[0])),
        ("head FROM heads", json!(store.heads().unwrap()["s"])),
    ] {
        let stored: String = in_memory.query_row(&format!("SELECT {column}"), [], |row| row.get(0)).unwrap();
        assert!(holds(&read, &serde_json::from_str(&stored).unwrap()), "{column}: {read:#}");
    }
    assert_eq!(record.approval, Some(Approval { fingerprint: "f".into(), here: true }));
    assert_eq!((verdict.at, verdict.layers.call.depth, verdict.cold_ms), (noon(), Some(Depth::Inner), Some(9000)));
    assert_eq!(store.days("s").unwrap()[0].mean_handshake_ms, Some(400));
}

/// Whether `whole` has all of `part`. A later release may add fields.
fn holds(whole: &Value, part: &Value) -> bool {
    match part {
        Value::Object(members) => members.iter().all(|(key, member)| holds(&whole[key], member)),
        Value::Array(items) => items.iter().enumerate().all(|(index, item)| holds(&whole[index], item)),
        _ => whole == part,
    }
}

#[test]
fn fingerprints_keep_their_released_form() {
    let definition = Definition {
        command: Some("node".into()),
        args: vec!["a.js".into()],
        env: [("K".into(), Some("v".into())), ("U".into(), None)].into(),
        extra: [("env-file".into(), "A=1".into())].into(),
        ..Default::default()
    };
    let key = Key::from_bytes([7; 64]);
    assert_eq!(key.fingerprint(&definition), "88a22c9e5773a13eb1350dbc222a434b");
    let rotated = Definition { env: [("K".into(), Some("w".into()))].into(), ..definition.clone() };
    assert_ne!(key.fingerprint(&rotated), key.fingerprint(&definition));
    assert_eq!(key.program_fingerprint(&rotated), key.program_fingerprint(&definition));
}

#[test]
fn a_damaged_file_is_set_aside_whether_the_damage_is_at_its_start_or_within() {
    for from in [0, 4096] {
        let folder = tempdir().unwrap();
        let path = folder.path().join(FILE_NAME);
        add(&Store::open(folder.path()).unwrap(), &Verdict::sample(noon(), [State::Pass; 3]));
        rusqlite::Connection::open(&path).unwrap().execute_batch("PRAGMA wal_checkpoint(TRUNCATE)").unwrap();
        let mut bytes = fs::read(&path).unwrap();
        bytes[from..].fill(b'x');
        fs::write(&path, &bytes).unwrap();

        let store = Store::open(folder.path()).unwrap();
        add(&store, &Verdict::sample(noon(), [State::Pass; 3]));
        let [Trouble::SetAside { kept_as }] = &store.troubles()[..] else { panic!("{:?}", store.troubles()) };
        assert_eq!((fs::read(kept_as).unwrap(), all(&store).len()), (bytes, 1));
    }
}

#[test]
fn a_newer_format_is_refused_untouched() {
    let folder = tempdir().unwrap();
    let path = folder.path().join(FILE_NAME);
    rusqlite::Connection::open(&path).unwrap().execute_batch("PRAGMA user_version = 99").unwrap();
    let before = fs::read(&path).unwrap();
    assert!(matches!(Store::open(folder.path()), Err(StoreError::Newer { found: 99, .. })));
    assert_eq!(fs::read(&path).unwrap(), before);
}

#[test]
fn without_a_usable_folder_the_store_works_in_memory_and_says_so() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let store = Store::open(&file.path().join("data")).unwrap();
    add(&store, &Verdict::sample(noon(), [State::Pass; 3]));
    assert_eq!((all(&store).len(), store.is_lasting()), (1, false));
    assert!(matches!(store.troubles()[..], [Trouble::NotSaving { .. }]));
}

#[test]
fn old_probes_become_days_and_old_days_go() {
    let folder = tempdir().unwrap();
    let store = Store::open(folder.path()).unwrap();
    add(&store, &Verdict { handshake_ms: Some(100), ..Verdict::sample(noon(), [State::Pass; 3]) });
    add(
        &store,
        &Verdict { handshake_ms: Some(300), ..Verdict::sample(noon(), [State::Pass, State::Pass, State::Fail]) },
    );
    add(
        &store,
        &Verdict { handshake_ms: None, ..Verdict::sample(noon(), [State::Fail, State::Skipped, State::Skipped]) },
    );
    let day = |number| noon() + TimeDelta::days(number);
    let probe_daily = |days: std::ops::RangeInclusive<i64>| {
        days.for_each(|number| add(&store, &Verdict::sample(day(number), [State::Pass; 3])));
    };
    probe_daily(1..=31);

    store.tidy(noon() + PROBES_KEPT + TimeDelta::hours(1)).unwrap();
    let [first] = &store.days("s").unwrap()[..] else { panic!() };
    assert_eq!((first.probes, first.failures.launch, first.failures.call), (3, 1, 1));
    assert_eq!((first.mean_handshake_ms, first.max_handshake_ms, all(&store).len()), (Some(200), Some(300), 31));

    probe_daily(32..=500);
    store.tidy(day(500)).unwrap();
    assert_eq!(store.days("s").unwrap().len(), 400);
}

#[test]
fn a_wrong_clock_ages_nothing() {
    let folder = tempdir().unwrap();
    let store = Store::open(folder.path()).unwrap();
    add(&store, &Verdict::sample(noon(), [State::Pass; 3]));
    for error in [500, 501, 9000, -9000] {
        let now = noon() + TimeDelta::days(error);
        add(&store, &Verdict::sample(now, [State::Pass; 3]));
        store.tidy(now).unwrap();
    }
    assert_eq!(all(&store).len(), 5);
}

#[test]
#[cfg(unix)]
fn a_store_that_is_open_follows_its_file_and_key_when_they_are_replaced() {
    let mishaps: [fn(&Path); 4] = [
        |data| fs::remove_dir_all(data).unwrap(),
        |data| fs::remove_file(data.join(FILE_NAME)).unwrap(),
        |data| fs::rename(data, data.with_extension("old")).unwrap(),
        |data| {
            fs::write(data.join("other"), "damaged".repeat(1000)).unwrap();
            fs::rename(data.join("other"), data.join(FILE_NAME)).unwrap();
        },
    ];
    for (mishap, notices_first) in mishaps.into_iter().flat_map(|mishap| [(mishap, true), (mishap, false)]) {
        let folder = tempdir().unwrap();
        let data = folder.path().join("data");
        let running = Store::open(&data).unwrap();
        add(&running, &Verdict::sample(noon(), [State::Fail; 3]));
        let version = running.foreign_version().unwrap();
        mishap(&data);
        if notices_first {
            assert_ne!(running.foreign_version().unwrap(), version);
        }

        let later = Store::open(&data).unwrap();
        later.update_settings(|settings| settings.paused = true).unwrap();
        add(&running, &Verdict::sample(noon(), [State::Pass; 3]));
        assert!(running.settings().unwrap().paused);
        assert_eq!(all(&later), [Verdict::sample(noon(), [State::Pass; 3])]);
        assert_eq!(running.key().digest(["a"]), later.key().digest(["a"]));
    }
}

#[test]
fn a_very_short_interval_cannot_fill_the_file() {
    let folder = tempdir().unwrap();
    let store = Store::open(folder.path()).unwrap();
    for second in 0..MOST_PROBES + 10 {
        add(&store, &Verdict::sample(noon() + TimeDelta::seconds(second.into()), [State::Pass; 3]));
    }
    store.tidy(noon() + TimeDelta::hours(2)).unwrap();
    assert_eq!((all(&store).len(), store.days("s").unwrap()[0].probes), (MOST_PROBES as usize, 10));
}

#[test]
fn stores_that_open_and_write_at_once_lose_nothing() {
    let folder = tempdir().unwrap();
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| {
                let store = Store::open(folder.path()).unwrap();
                (0..25).for_each(|_| store.update_schedule("s", |schedule| schedule.failures += 1).unwrap());
            });
        }
    });
    assert_eq!(Store::open(folder.path()).unwrap().record("s").unwrap().schedule.failures, 100);
}
