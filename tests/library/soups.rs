//! Catagolue's soups as patterns.

use lifeplane::{Input, Pattern, Scene, Symmetry, Universe};
use sha2::{Digest, Sha256};

use crate::support::{cells, normalised, table};

fn in_scene(arguments: &[&str]) -> lifeplane::Result<Pattern> {
    let mut scene = Scene::new(None);
    for argument in arguments {
        scene.add(argument)?;
    }
    let document = scene.into_document(Universe::advance, |_| ())?;
    Ok(document.pattern().clone())
}

#[test]
fn the_cells_are_the_bits_of_the_published_digest() {
    // The SHA-256 of "abc" begins with ba78 16bf and ends with 15ad (FIPS 180).
    let document = Input::named("soup:abc", None).unwrap().into_document();
    let rows = document.unwrap().to_board().unwrap().to_rows();
    let number = |y: usize| (rows[y].iter()).fold(0, |sum, &cell| 2 * sum + cell);
    assert_eq!(
        (rows.len(), [0, 1, 15].map(number)),
        (16, [0xba78, 0x16bf, 0x15ad])
    );
}

#[test]
fn each_symmetry_has_the_cells_that_a_set_of_points_gives() {
    let rows = table("soups.tsv");
    for row in &rows {
        let soup = Pattern::named(&format!("soup:{}/{}", row["id"], row["symmetry"])).unwrap();
        let cells = normalised(&cells(soup.cells()));
        let lines: String = cells.iter().map(|(x, y)| format!("{x} {y}\n")).collect();
        let digest = format!("{:x}", Sha256::digest(lines));
        assert_eq!(cells.len().to_string(), row["population"], "{row:?}");
        assert_eq!(digest[..16], row["digest"], "{row:?}");
    }
    assert!(Symmetry::all().all(|each| rows.iter().any(|row| row["symmetry"] == each.to_string())));
}

#[test]
fn any_id_has_a_name_that_leads_back_to_it() {
    let ids = [
        "a/C1",
        "a/b7",
        "me@host7",
        "a@1,2",
        "a@1,2,+3",
        "a b7",
        "a.life106",
        "[[1]]",
        "é7",
    ];
    for (id, symmetry) in ids
        .iter()
        .flat_map(|id| Symmetry::all().take(2).map(move |s| (id, s)))
    {
        let wanted = Pattern::named(&format!("soup:{id}/{symmetry}")).unwrap();
        let name = symmetry.soup_name(id);
        assert!(in_scene(&[&name]).unwrap().same_cells(&wanted), "{name}");
        let placed = in_scene(&[&format!("{name}@70,0")]).unwrap();
        assert_eq!(placed.population(), wanted.population());
        assert_eq!(placed.bounds().unwrap().top_left().x(), 70);
    }
}

#[test]
fn a_soup_names_no_rule_and_a_faulty_one_is_refused() {
    let scene = in_scene(&["soup:a1", "xq4_153/b36s23@50,50"]).unwrap();
    assert_eq!(scene.rule().to_string(), "B36/S23");
    let on_torus = Input::named("soup:a1/D8_4", "B3/S23:T32,32".parse().ok()).unwrap();
    Universe::new(on_torus.into_document().unwrap().pattern()).unwrap();
    for (name, cause) in [
        ("soup:", "needs an id"),
        ("soup:a1/D9", "`D9` is no symmetry"),
    ] {
        let error = in_scene(&[name]).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}
