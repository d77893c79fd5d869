use serde_json::{Value, json};

use super::frame::pack;
use super::message::{encode, split};
use super::{Handler, Output, Task};
use crate::viewer::{Screen, Viewer};
use crate::{Document, Pattern};

fn line(message: &[u8]) -> Value {
    split(message).0
}

/// With the reply, if there is one.
fn send(handler: &mut Handler, request: Value) -> Value {
    match handler.receive(&encode(&request, &[])).pop() {
        Some(Output::Send(message)) => line(&message),
        Some(Output::Start(task)) => {
            let answer = task.run(|| false);
            let in_a_worker = Task::from_bytes(&task.to_bytes().unwrap()).unwrap();
            assert_eq!(in_a_worker.run(|| false), answer);
            line(&answer)
        }
        _ => Value::Null,
    }
}

fn connected(name: &str) -> Handler {
    let document = Document::named(name, None).unwrap();
    let mut handler = Handler::new(Viewer::new(&document, false, Screen::default()).unwrap());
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
        frames.extend(handler.work(|| false));
    }
    send(&mut handler, json!({"do": "drawn"}));
    frames.extend(handler.work(|| false));
    let seen = frames
        .iter()
        .map(|frame| line(frame)["frame"]["seen"].clone());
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
fn only_a_file_with_the_latest_edit_counts_as_saving_it() {
    let mut handler = connected("block");
    let export = |extension: &str| json!({"do": "export", "extension": extension, "scope": "all", "number": 99});
    send(&mut handler, json!({"do": "draw", "number": 1}));
    assert_eq!(
        send(&mut handler, export("png"))["value"]["edits"],
        Value::Null
    );
    let early = send(&mut handler, export("rle"))["value"]["edits"].clone();
    send(&mut handler, json!({"do": "clear", "number": 100}));
    let late = send(&mut handler, export("rle"))["value"]["edits"].clone();
    for (edits, is_unsaved) in [(early, true), (late, false)] {
        send(&mut handler, json!({"do": "saved", "edits": edits}));
        assert_eq!(handler.viewer().has_unsaved_edits(), is_unsaved);
    }
}
