use serde_json::{Value, json};

use super::frame::pack;
use super::message::{encode, split};
use super::{Errand, Handler, Output, Return};
use crate::viewer::{Screen, Viewer};
use crate::{Document, Pattern};

fn line(message: &[u8]) -> Value {
    split(message).0
}

fn lines(outputs: Vec<Output>) -> Vec<Value> {
    let sent = |output| match output {
        Output::Send(message) => Some(line(&message)),
        _ => None,
    };
    outputs.into_iter().filter_map(sent).collect()
}

/// Sends a request, runs any errand that it starts, and returns the reply, or null if there is none.
fn send(handler: &mut Handler, request: Value) -> Value {
    match handler.receive(&encode(&request, &[])).pop() {
        Some(Output::Send(message)) => line(&message),
        Some(Output::Start(errand)) => {
            let result = errand.run(|| false);
            let in_a_worker = Errand::from_bytes(&errand.to_bytes().unwrap()).unwrap();
            assert_eq!(in_a_worker.run(|| false), result);
            match result {
                Return::ToPage(message) => return line(&message),
                Return::ToHandler(result) => handler.finish(errand.ticket(), &result),
            }
            let mut lines = lines(handler.work(|| false)).into_iter();
            lines
                .find(|line| line["reply"] == request["number"])
                .unwrap()
        }
        _ => Value::Null,
    }
}

fn connected(name: &str) -> Handler {
    let document = Document::named(name, None).unwrap();
    let mut handler = Handler::new(Viewer::new(&document, false, Screen::default(), 0).unwrap());
    assert!(handler.work(|| false).is_empty());
    send(&mut handler, json!({"do": "hello", "id": "first"}));
    handler
}

fn pattern(handler: &mut Handler) -> Pattern {
    handler.viewer().universe().to_pattern()
}

#[test]
fn a_command_that_is_sent_again_is_carried_out_once() {
    let mut handler = connected("block");
    let toggle = json!({"do": "draw", "number": 1});
    for (id, population) in [("first", 3), ("first", 3), ("second", 4)] {
        send(&mut handler, json!({"do": "hello", "id": id}));
        assert_eq!(
            send(&mut handler, toggle.clone()),
            json!({"reply": 1, "value": null})
        );
        assert_eq!(pattern(&mut handler).population(), population);
    }
}

#[test]
fn frames_wait_for_a_page_that_is_slow_to_draw() {
    let mut handler = connected("block");
    let mut frames = Vec::new();
    for number in 1..=5 {
        send(
            &mut handler,
            json!({"do": "pan", "by": [1, 1], "number": number}),
        );
        frames.extend(lines(handler.work(|| false)));
    }
    send(&mut handler, json!({"do": "drawn"}));
    frames.extend(lines(handler.work(|| false)));
    let seen = frames.iter().map(|frame| frame["frame"]["seen"].clone());
    assert_eq!(Vec::from_iter(seen), [1, 2, 5]);
}

#[test]
fn packed_dots_unpack_at_every_depth() {
    let mut rng = fastrand::Rng::with_seed(1);
    for (count, most) in [1, 7, 8, 64, 65, 999]
        .into_iter()
        .flat_map(|n| [1, 3, 15, 99].map(|most| (n, most)))
    {
        let shades =
            Vec::from_iter((0..count).map(|_| rng.u8(..=most) * u8::from(rng.u8(..9) == 0)));
        let (depth, packed) = pack(&shades);
        let mut bits = packed
            .iter()
            .flat_map(|byte| (0..8).map(move |bit| byte >> bit & 1));
        let groups = Vec::from_iter(bits.by_ref().take(8 * usize::div_ceil(count, 64)));
        let shade = |dot: usize| match groups[dot / 8] {
            0 => 0,
            _ => (0..depth).map(|bit| bits.next().unwrap() << bit).sum(),
        };
        assert_eq!(Vec::from_iter((0..count).map(shade)), shades);
    }
}

#[test]
fn any_message_gets_an_error_at_worst() {
    let mut handler = connected("glider");
    for message in [
        &b""[..],
        b"\n",
        b"\xff\xfe",
        b"[1]",
        b"{\"do\": 5}",
        &[b'['; 9999],
    ] {
        assert!(handler.receive(message).is_empty());
    }
    let requests = [
        json!({"do": "open", "input": "Cargo.toml"}),
        json!({"do": "pan", "by": "far"}),
        json!({"do": "export", "extension": "../../x", "scope": "all"}),
        json!({"do": "export", "extension": "/x.rle", "scope": "all"}),
        json!({"do": "export", "extension": "png", "scope": "all", "generations": "5"}),
        json!({"do": "analyze", "generations": "-1"}),
        json!({"do": "readDrawing", "key": "../../../secret"}),
        json!({"do": "deleteDrawing", "key": "/0123456789abcde"}),
    ];
    for (number, mut request) in (1..).zip(requests) {
        request["number"] = number.into();
        assert!(
            send(&mut handler, request.clone())["error"].is_string(),
            "{request}"
        );
    }
    assert_eq!(pattern(&mut handler), Pattern::named("glider").unwrap());
}

#[test]
fn a_task_of_the_queue_brings_back_marks_and_errors() {
    let mut handler = connected("glider");
    let commands = [
        json!({"do": "setRule", "rule": "LifeHistory", "number": 1}),
        json!({"do": "replace", "needle": "glider", "with": "x = 2, y = 2, rule = LifeHistory\n2C$2C!", "number": 2}),
    ];
    commands
        .into_iter()
        .for_each(|command| assert!(send(&mut handler, command)["error"].is_null()));
    assert_eq!(
        (
            pattern(&mut handler).state((0, 0)),
            pattern(&mut handler).name()
        ),
        (3, Some("Glider"))
    );
    let refused = send(
        &mut handler,
        json!({"do": "find", "needle": "b!", "number": 3}),
    );
    assert!(refused["error"].as_str().unwrap().contains("no live cells"));
}

#[test]
fn a_command_that_waits_is_answered_once_and_only_to_its_own_page() {
    for (id, replies) in [("first", 1), ("second", 0)] {
        let mut handler = connected("block");
        send(
            &mut handler,
            json!({"do": "goTo", "generation": "9", "number": 1}),
        );
        let copy = json!({"do": "copy", "number": 2});
        assert_eq!(send(&mut handler, copy.clone()), Value::Null);
        send(&mut handler, json!({"do": "hello", "id": id}));
        (id == "first").then(|| send(&mut handler, copy));
        let said = (0..99).flat_map(|_| lines(handler.work(|| false)));
        assert_eq!(said.filter(|line| line["reply"] == 2).count(), replies);
    }
}
