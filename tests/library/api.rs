//! The released API, signature by signature. A change that breaks this file breaks programs.

use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::io::Write;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::str::FromStr;

use lifeplane::*;

fn is_shareable<T: Send + Sync + Debug + 'static>() {}
fn is_value<T: Send + Sync + Debug + Clone + Eq + 'static>() {}
fn is_small_value<T: Send + Sync + Debug + Copy + Eq + Hash + 'static>() {}
fn is_text<T: Display + FromStr<Err = Error>>() {}

#[test]
fn geometry_and_boards() -> Result<()> {
    is_small_value::<Point>();
    is_small_value::<Rect>();
    is_value::<Board>();
    is_text::<Board>();
    const POINT: Point = Point::new(1, 2);
    let _: [fn(Point) -> i64; 2] = [Point::x, Point::y];
    assert!(Point::from((1, 2)) == POINT && Point::default() < POINT);

    let _: fn(Point, u64, u64) -> Result<Rect> = Rect::new;
    let _: fn(Rect) -> Point = Rect::top_left;
    let _: [fn(Rect) -> u64; 2] = [Rect::width, Rect::height];
    let _: fn(Rect, Rect) -> Rect = Rect::union;
    assert!(Rect::new((1, 2), 1, 1)?.contains(POINT));

    let _: fn(&mut [Vec<i32>]) -> Result<()> = game_of_life;
    game_of_life(&mut [[0, 1]])?;
    let board = Board::from_rows(&[[true]])?;
    assert_eq!(
        [
            Board::from_rows(&[vec![1u8]])?,
            Board::from_rows(&[&[1i64][..]])?
        ],
        [board.clone(), board.clone()]
    );
    let _: [fn(&Board) -> usize; 2] = [Board::width, Board::height];
    let _: fn(&Board, usize, usize) -> bool = Board::get;
    let _: fn(&Board) -> &[u8] = Board::as_bytes;
    let _: fn(&Board) -> Vec<Vec<i32>> = Board::to_rows;
    let _: fn(&Board) -> Board = Board::next_generation;
    assert_eq!(
        (board.rows().len(), board.rows().next()),
        (1, Some(&[1u8][..]))
    );
    assert_eq!(
        std::collections::HashSet::from([board, Board::default()]).len(),
        2
    );
    Ok(())
}

#[test]
fn rules_and_patterns() -> Result<()> {
    is_small_value::<Rule>();
    is_text::<Rule>();
    is_value::<Pattern>();
    let _: fn(&Rule) -> Option<Rect> = Rule::grid;
    let _: fn(Rule) -> Rule = Rule::without_grid;

    let _: fn(Vec<Point>) -> Result<Pattern> = Pattern::from_cells;
    let _: fn(&Board) -> Pattern = Pattern::from_board;
    let _: [fn(&str) -> Result<Pattern>; 2] = [Pattern::named, Pattern::from_str];
    let _: fn(PathBuf) -> Result<Pattern> = Pattern::load;
    let _: fn(&Pattern, PathBuf) -> Result<()> = Pattern::save;
    let _: fn(&Pattern) -> u128 = Pattern::population;
    let _: fn(&Pattern) -> Option<Rect> = Pattern::bounds;
    let _: fn(&Pattern) -> Rule = Pattern::rule;
    let _: fn(&Pattern) -> u64 = Pattern::generation;
    let _: [fn(&Pattern) -> Option<&str>; 2] = [Pattern::name, Pattern::author];
    let _: fn(Pattern, Rule) -> Pattern = Pattern::with_rule;
    let _: fn(Pattern, u64) -> Pattern = Pattern::with_generation;
    let _: [fn(Pattern, &str) -> Pattern; 3] = [
        Pattern::with_name,
        Pattern::with_author,
        Pattern::with_comment,
    ];
    let _: fn(&Pattern, Rect) -> Pattern = Pattern::cropped;
    let _: fn(&Pattern, i64, i64) -> Result<Pattern> = Pattern::translated;
    let _: [fn(&Pattern) -> Result<Pattern>; 3] = [
        Pattern::rotated_clockwise,
        Pattern::flipped_left_right,
        Pattern::flipped_top_bottom,
    ];

    let pattern = Pattern::from_cells([(1, 2)])?.with_comment("one");
    assert_eq!(
        (pattern.cells().next(), pattern.comments().next()),
        (Some(Point::new(1, 2)), Some("one"))
    );
    assert_eq!(Pattern::default().rule(), Rule::default());
    assert!(Pattern::names().any(|name: &'static str| name == "glider"));
    Ok(())
}

#[test]
fn universes() -> Result<()> {
    is_shareable::<Universe>();
    is_shareable::<Progress>();
    is_small_value::<Engine>();
    is_text::<Engine>();
    let _: fn(&Pattern) -> Result<Universe> = Universe::new;
    let _: fn(&Board, Point) -> Result<Universe> = Universe::from_board;
    let _: fn(&Universe) -> Pattern = Universe::to_pattern;
    let _: fn(&Universe) -> Rule = Universe::rule;
    let _: fn(&mut Universe, Rule) -> Result<()> = Universe::set_rule;
    let _: fn(&Universe) -> Engine = Universe::engine;
    let _: fn(&mut Universe, Engine) -> Result<()> = Universe::set_engine;
    let _: fn(&mut Universe, usize) = Universe::set_threads;
    let _: [fn(&mut Universe, u64); 2] = [Universe::set_memory_limit, Universe::set_generation];
    let _: fn(&Universe) -> u64 = Universe::generation;
    let _: fn(&Universe) -> u128 = Universe::population;
    let _: fn(&Universe) -> Option<Rect> = Universe::bounds;
    let _: fn(&Universe, Point) -> bool = Universe::get;
    let _: fn(&mut Universe, (i64, i64), bool) -> Result<()> = Universe::set;
    let _: fn(&mut Universe, &Pattern, Point) -> Result<()> = Universe::place;
    let _: fn(&mut Universe) = Universe::clear;
    let _: fn(&Universe, Rect) -> Result<Board> = Universe::snapshot;
    let _: fn(&Universe, Rect, u64) -> Result<Board> = Universe::snapshot_zoomed;
    let _: fn(&Universe, Rect, u64, &mut Board) -> Result<()> = Universe::snapshot_into;
    let _: fn(&mut Universe, u64) -> Result<()> = Universe::advance;
    let _: [fn(&Progress) -> u64; 2] = [Progress::generation, Progress::target];
    let _: fn(&Progress) -> Engine = Progress::engine;

    let (mut universe, mut polls) = (Universe::default().clone(), Vec::new());
    universe.advance_with(1, |progress: Progress| {
        polls.extend([progress; 2]);
        ControlFlow::<()>::Continue(())
    })?;
    assert_eq!((polls.len(), universe.cells().next()), (2, None::<Point>));
    let engines = [
        Engine::default(),
        Engine::Auto,
        Engine::Sparse,
        Engine::Tiles,
        Engine::HashLife,
    ];
    assert_eq!(
        engines.map(|engine| engine.to_string()),
        ["auto", "auto", "sparse", "tiles", "hashlife"]
    );
    Ok(())
}

#[test]
fn files_and_errors() -> Result<()> {
    is_value::<Document>();
    is_small_value::<Format>();
    is_small_value::<ErrorKind>();
    is_shareable::<OutputFile>();
    is_shareable::<Series<Vec<u8>>>();
    is_shareable::<Error>();
    let _: fn(&Pattern, Rect) -> Document = Document::new;
    let _: fn(Pattern) -> Document = Document::from;
    let _: fn(std::io::Empty, Option<Rule>) -> Result<Document> = Document::read;
    let _: fn(PathBuf, Option<Rule>) -> Result<Document> = Document::load;
    let _: fn(&str, Option<Rule>) -> Result<Document> = Document::named;
    let _: fn(&Document) -> &Pattern = Document::pattern;
    let _: fn(&Document) -> Option<Rect> = Document::frame;
    let _: fn(&Document) -> Result<Board> = Document::to_board;
    let _: fn(&Document, Format, Vec<u8>) -> Result<()> = Document::write;
    let _: fn(&Document, PathBuf) -> Result<()> = Document::save;
    let _: fn(PathBuf) -> Result<OutputFile> = OutputFile::create;
    let _: fn(&mut OutputFile) -> std::io::Result<()> = Write::flush;
    let _: fn(OutputFile) -> Result<()> = OutputFile::commit;
    let mut series: Series<Vec<u8>> = Series::new(Vec::new(), Format::Json, 1u64)?;
    series.push(&Board::default())?;
    assert_eq!(series.finish()?, b"[]\n");
    let formats = [
        Format::Rle,
        Format::Cells,
        Format::Life106,
        Format::Macrocell,
        Format::Json,
        Format::Csv,
        Format::Npy,
    ];
    assert_eq!(
        [
            "a.rle", "a.cells", "a.lif", "a.mc", "a.json", "a.csv", "a.npy"
        ]
        .map(Format::from_path),
        formats.map(Some)
    );

    use ErrorKind::*;
    let _ = [
        InvalidInput,
        Unsupported,
        OutOfRange,
        TooLarge,
        OutOfMemory,
        Cancelled,
        Io,
    ];
    let _: [fn(&Error) -> Option<usize>; 2] = [Error::line, Error::column];
    let _: fn(&Error) -> Option<std::io::ErrorKind> = Error::io_kind;
    let error = Error::from(std::io::Error::other("full"));
    assert_eq!(
        (error.kind(), (&error as &dyn std::error::Error).to_string()),
        (Io, "full".into())
    );
    Ok(())
}

#[test]
fn analysis() {
    type Counts = fn(&Analysis) -> &[(Object, u64)];
    is_value::<Analysis>();
    is_value::<Object>();
    is_small_value::<Kind>();
    is_small_value::<Trend>();
    let _: fn(&Pattern, u64) -> Result<Analysis> = Pattern::analyze;
    let _: fn(&Analysis) -> Kind = Analysis::kind;
    let _: [fn(&Analysis) -> Option<u64>; 2] = [Analysis::lifespan, Analysis::period];
    let _: fn(&Analysis) -> u64 = Analysis::generation;
    let _: fn(&Analysis) -> u128 = Analysis::population;
    let _: fn(&Analysis) -> Option<&Object> = Analysis::object;
    let _: [Counts; 2] = [Analysis::census, Analysis::emissions];
    let _: fn(&Analysis) -> Option<Trend> = Analysis::trend;
    let _: fn(&Object) -> &str = Object::apgcode;
    let _: fn(&Object) -> Option<&'static str> = Object::name;
    let _: fn(&Object) -> u64 = Object::period;
    let _: fn(&Object) -> (i64, i64) = Object::displacement;
    let _: fn(&Object) -> Option<String> = Object::speed;

    use {Kind::*, Trend::*};
    let kinds = [
        StillLife, Oscillator, Spaceship, Gun, Dies, Stabilizes, Undecided,
    ]
    .map(|kind| kind.to_string());
    assert_eq!(
        kinds,
        [
            "still-life",
            "oscillator",
            "spaceship",
            "gun",
            "dies",
            "stabilizes",
            "undecided"
        ]
    );
    assert_eq!(
        [Shrinking, Steady, Growing].map(|trend| trend.to_string()),
        ["shrinking", "steady", "growing"]
    );
}

#[cfg(feature = "pictures")]
#[test]
fn pictures() -> Result<()> {
    is_value::<Picture>();
    is_shareable::<Animation<Vec<u8>>>();
    let _: fn(Rect, u32) -> Result<Picture> = Picture::with_scale;
    let _: [fn(&Picture) -> u32; 2] = [Picture::width, Picture::height];
    let _: fn(&Picture, &Universe, Vec<u8>) -> Result<()> = Picture::write_png;
    let [picture, _] = [Picture::fit(Rect::new((0, 0), 0, 0)?); 2];
    let mut animation: Animation<Vec<u8>> = Animation::new(Vec::new(), picture)?;
    animation.push(&Universe::default())?;
    assert!(animation.finish()?.starts_with(b"GIF"));
    Ok(())
}

#[test]
fn operations_of_geometry() {
    fn prints<T: Display>() {}
    prints::<Point>();
    prints::<Rect>();
    let _: fn(Point) -> (i64, i64) = Point::into;
    let _: fn(Point, i64, i64) -> Result<Point> = Point::translated;
    const _: (bool, Point) = (Rect::PLANE.is_empty(), Rect::PLANE.centre());
    let _: fn(Rect, Rect) -> bool = Rect::encloses;
    let _: fn(Rect, Rect) -> Option<Rect> = Rect::intersection;
    let _: fn(Rect, i64, i64) -> Result<Rect> = Rect::translated;
    let _: fn(Rect, u64) -> Result<Rect> = Rect::with_margin;
}

#[test]
fn patterns_as_sets() {
    type Operation = fn(&Pattern, &Pattern) -> Result<Pattern>;
    let _: [Operation; 3] = [Pattern::union, Pattern::intersection, Pattern::difference];
}

#[test]
fn patterns_as_values() {
    fn is_key<T: Hash + Eq>() {}
    is_key::<Pattern>();
    is_text::<Pattern>();
    let _: fn(&Pattern, &Pattern) -> bool = Pattern::same_cells;
    let _: fn(&Pattern) -> Pattern = Pattern::cells_only;
    let _: fn(Vec<Point>) -> Result<Pattern> = FromIterator::from_iter;
}

#[test]
fn stacks_and_steppers() -> Result<()> {
    is_small_value::<Edges>();
    is_text::<Edges>();
    is_value::<Stack>();
    is_value::<Explanation>();
    is_shareable::<Stepper>();
    is_shareable::<Input>();
    let _ = [Edges::default(), Edges::Dead, Edges::Wrap, Edges::Infinite];
    let _: fn(usize, usize) -> Result<Board> = Board::new;
    let _: fn(usize, usize, Vec<u8>) -> Result<Board> = Board::from_bytes;
    let _: fn(usize, usize, f64, u64) -> Result<Board> = Board::random;
    let _: fn(&mut Board, usize, usize, bool) -> Result<()> = Board::set;
    let _: fn(&Board) -> usize = Board::population;
    let _: fn(&Board, u64, Rule, Edges) -> Result<Board> = Board::advanced;
    let board = Board::from_bytes(1, 1, &[1][..])?;
    assert!(board[(0, 0)]);

    let _: fn(&[usize], &[u8]) -> Result<Stack> = Stack::from_bytes;
    let _: fn(&Stack) -> &[usize] = Stack::shape;
    let _: [fn(&Stack) -> usize; 3] = [Stack::width, Stack::height, Stack::len];
    let _: fn(&Stack, usize) -> Option<Board> = Stack::get;
    let _: fn(&Stack, Format, Vec<u8>) -> Result<()> = Stack::write;
    assert!(
        Stack::from_boards([&board])?
            .boards()
            .eq(Stack::from(&board).boards())
    );
    assert!(Stack::default().is_empty());

    let _: fn(std::io::Empty, Option<Rule>) -> Result<Input> = Input::read;
    let _: fn(PathBuf, Option<Rule>) -> Result<Input> = Input::load;
    let _: fn(PathBuf, Option<&str>) -> Result<Input> = Input::from_argument;
    let _: fn(&Input) -> Option<&Stack> = Input::stack;
    let _: fn(Input, i64) -> Result<Input> = Input::frame;
    let _: fn(Input) -> Result<Document> = Input::into_document;
    assert_eq!(Input::named("glider", None)?.remarks().next(), None::<&str>);

    let _: fn(Input, Option<Edges>) -> Result<Stepper> = Stepper::from_input;
    let _: fn(&Stepper) -> &Stack = Stepper::boards;
    let _: fn(&mut Stepper, Engine) = Stepper::set_engine;
    let _: fn(&mut Stepper, usize) = Stepper::set_threads;
    let _: fn(&mut Stepper, bool) = Stepper::set_true_cells;
    let _: fn(&Stepper, u64) -> Result<Stack> = Stepper::after;
    let _: fn(&Stepper, u64, u64) -> Result<Stack> = Stepper::film;
    let _: fn(&Stepper, u64) -> Result<Vec<Explanation>> = Stepper::explain;
    let _: [fn(&Explanation) -> &Board; 2] = [Explanation::before, Explanation::after];
    let _: fn(&Explanation, usize, usize) -> u8 = Explanation::neighbours;
    let _: fn(&Explanation, usize, usize) -> i32 = Explanation::mark;
    let stepper = Stepper::new(Stack::from(&board), Rule::default(), Edges::Dead).clone();
    let go_on = |_: Progress| ControlFlow::Continue(());
    assert_eq!(stepper.first_suppressed_birth(1, go_on)?, None::<u64>);
    Ok(())
}

#[test]
fn arrays_in_memory() {
    let _: fn(&[usize], &[u8], usize) -> Result<Stack> = Stack::pack;
    let _: fn(Stack, Rule) -> Input = Input::from_stack;
}

#[test]
fn views() -> Result<()> {
    type Poll = fn(Progress) -> ControlFlow<()>;
    let go_on: Poll = |_| ControlFlow::Continue(());
    is_value::<Counts>();
    is_value::<Film>();
    let _: fn(&Universe, Rect) -> u128 = Universe::population_in;
    let _: fn(&Universe, Rect) -> Option<Rect> = Universe::bounds_in;
    let _: fn(&Universe, Rect) -> Pattern = Universe::to_pattern_in;
    let _: fn(&Universe, Rect, u64) -> Result<Counts> = Universe::counts;
    let _: [fn(&Counts) -> usize; 3] = [Counts::width, Counts::height, Counts::bytes_per_count];
    let _: fn(&Counts, usize, usize) -> u64 = Counts::get;
    let _: fn(&Counts) -> &[u8] = Counts::as_bytes;
    let _: fn(&Counts, Format, Vec<u8>) -> Result<()> = Counts::write;
    let _: fn(u64, u64) -> Result<Film> = Film::new;
    let _: fn(Film, Rect) -> Film = Film::with_window;
    let _: fn(Film, &Universe) -> Film = Film::following;
    let _: fn(&Film) -> u64 = Film::frames;
    let _: fn(&Film, &Universe) -> Result<Option<Rect>> = Film::window_on;
    let _: fn(&Film, &mut Universe, u64, Poll) -> Result<Counts> = Film::sum;
    let mut universe = Universe::default();
    let film: Film = Film::new(1, 1)?.fitted(&mut universe, go_on, |_: Rect| Ok::<_, Error>(()))?;
    film.play(&mut universe, go_on, |_: &Universe, _: Option<Rect>| {
        Ok::<_, Error>(())
    })?;
    assert_eq!(universe.cells_in(Rect::PLANE).next(), None::<Point>);
    #[cfg(feature = "pictures")]
    {
        let _: fn(Rect, u64, Option<u32>) -> Result<Picture> = Picture::zoomed;
        let _: fn(&Picture) -> u64 = Picture::zoom;
    }
    Ok(())
}

#[test]
fn scenes_and_names() -> Result<()> {
    type Advance = fn(&mut Universe, u64) -> Result<()>;
    is_shareable::<Scene>();
    let _: fn(Option<&str>) -> Scene = Scene::new;
    let _: fn(&mut Scene, PathBuf) -> Result<&Input> = Scene::add;
    let _: fn(Scene, i64) -> Result<Scene> = Scene::frame;
    type Remark = fn(&str);
    let _: fn(Scene, Advance, Remark) -> Result<Document> = Scene::into_document;
    let _: fn(&Pattern, &str) -> Result<Pattern> = Pattern::turned;
    let _: fn(&str) -> Result<u64> = parse_count;
    Scene::default().add("glider@1,2")?;
    assert!(Pattern::search_names("week").any(|name: &'static str| name == "weekender"));
    Ok(())
}

#[test]
fn resuming() -> Result<()> {
    let _: fn(Rect, u64, u64) -> Result<Counts> = Counts::zeros;
    let _: fn(OutputFile, std::path::PathBuf) -> Result<()> = OutputFile::set_aside;
    let _: fn() = OutputFile::discard_all;
    Ok(())
}

#[test]
fn analyzers_growth_and_parts() {
    type Poll = fn(Progress) -> ControlFlow<()>;
    type Counts = fn(&Analysis) -> &[(Object, u64)];
    is_shareable::<Analyzer>();
    is_value::<Part>();
    is_value::<Traits>();
    is_small_value::<Growth>();
    let _: [fn() -> Analyzer; 2] = [Analyzer::new, Analyzer::default];
    let _: [fn(&mut Analyzer, u64); 2] =
        [Analyzer::set_max_generations, Analyzer::set_memory_limit];
    let _: fn(&mut Analyzer, &Pattern) -> Result<Analysis> = Analyzer::analyze;
    let _: fn(&mut Analyzer, &Pattern, Poll) -> Result<Analysis> = Analyzer::analyze_with;
    let _: fn(&mut Analyzer, &Pattern) -> Result<Vec<Part>> = Analyzer::objects;
    let _: fn(&mut Analyzer, &Pattern, Poll) -> Result<Vec<Part>> = Analyzer::objects_with;
    let _: fn(&Part) -> Option<&Object> = Part::object;
    let _: fn(&Part) -> Rect = Part::bounds;
    let _: fn(&Part) -> u64 = Part::population;
    let _: fn(&Object) -> Option<&'static str> = Object::direction;

    let _: [Counts; 2] = [Analysis::fronts, Analysis::leaves];
    let _: fn(&Analysis) -> Option<(i64, i64)> = Analysis::displacement;
    let _: fn(&Analysis) -> Option<String> = Analysis::speed;
    let _: fn(&Analysis) -> Option<u64> = Analysis::stream_period;
    let _: fn(&Analysis) -> Option<&'static str> = Analysis::name;
    let _: fn(&Analysis) -> Option<&Traits> = Analysis::traits;
    let _: fn(&Analysis) -> Option<Growth> = Analysis::growth;
    let _: fn(&Analysis) -> bool = Analysis::needs_more_generations;
    let _: [fn(&Traits) -> u128; 2] = [Traits::min_population, Traits::max_population];
    let _: fn(&Traits) -> f64 = Traits::heat;
    let _: fn(&Traits) -> Option<u64> = Traits::mod_period;
    let _: [fn(&Traits) -> Option<f64>; 2] = [Traits::volatility, Traits::strict_volatility];
    let words = format!(
        "{} {} {} {}",
        Kind::Puffer,
        Kind::Rake,
        Growth::Linear,
        Growth::Quadratic
    );
    assert_eq!(words, "puffer rake linear quadratic");
}

#[test]
fn views_of_a_search_are_copied_and_shared() {
    fn is_view<T: Send + Sync + Debug + Copy>() {}
    is_view::<Find>();
    is_view::<SearchProgress>();
}

#[test]
fn soup_search() -> Result<()> {
    type Poll = fn(SearchProgress) -> ControlFlow<()>;
    is_small_value::<Symmetry>();
    is_text::<Symmetry>();
    let _: fn(Symmetry, &str) -> String = Symmetry::soup_name;
    assert_eq!(Symmetry::all().next(), Some(Symmetry::default()));

    is_value::<Search>();
    let _: fn(&str) -> Search = Search::new;
    let _: [fn(Search, u64) -> Search; 2] = [Search::with_first, Search::with_count];
    let _: fn(Search, Symmetry) -> Search = Search::with_symmetry;
    let _: fn(Search, Rule) -> Search = Search::with_rule;
    let _: fn(Search, usize) -> Search = Search::with_threads;
    let _: fn(&Search, &Haul) -> Result<()> = Search::check;
    let _: fn(&Search) -> Result<Haul> = Search::run;
    let _: fn(&Search, &mut Haul, Poll) -> Result<()> = Search::run_with;
    let _: fn(SearchProgress) -> (u64, &Haul) = |progress| (progress.soups(), progress.haul());

    is_value::<Haul>();
    let _: fn(&Haul) -> Rule = Haul::rule;
    let _: fn(&Haul) -> Symmetry = Haul::symmetry;
    let _: [fn(&Haul) -> u64; 3] = [Haul::soups, Haul::objects, Haul::undecided_count];
    let _: fn(&Haul) -> Vec<Find> = Haul::census;
    let _: fn(&mut Haul, &Haul) -> Result<()> = Haul::add;
    let _: fn(Find<'_>) -> (&str, u64) = |find| (find.apgcode(), find.count());
    let _: fn(Find<'_>) -> Option<&'static str> = |find| find.name();
    let _: fn(Find<'_>) -> Vec<String> = |find| find.samples().collect();
    let haul = Haul::default();
    assert_eq!(haul.ranges().next(), None::<(&str, std::ops::Range<u64>)>);
    assert_eq!(haul.longest().next(), None::<(String, u64)>);
    assert_eq!(haul.undecided().next(), None::<String>);
    #[cfg(feature = "haul-files")]
    {
        is_text::<Haul>();
        let _: [fn(PathBuf) -> Result<Haul>; 2] = [Haul::load, Haul::open];
        let _: fn(&Haul, PathBuf) -> Result<()> = Haul::save;
        let _: fn(&Search, &mut Haul, PathBuf, Poll) -> Result<()> = Search::run_saving;
    }
    Ok(())
}

#[test]
fn answers_and_rare_finds() {
    let _: fn(&Board, &Board) -> Option<String> = Board::mistakes;
    let _: fn(&Haul) -> Vec<Find> = Haul::rare_finds;
}

#[test]
fn sets_as_answers_and_b0() {
    let _: fn(&Rule) -> bool = Rule::has_b0;
    type Poll = fn(Progress) -> ControlFlow<()>;
    let _: fn(Input, Option<Edges>) -> Result<Vec<lifeplane::Problem>> = lifeplane::Problem::all_of;
    let _: fn(&[lifeplane::Problem], Input, lifeplane::Times, Poll) -> Result<lifeplane::Report> =
        lifeplane::Report::of_answers;
    let _: fn(Rule, Edges, u64) -> Result<lifeplane::Judge> = lifeplane::Judge::new;
}

#[test]
fn recording_and_wording() {
    use lifeplane::{Checkpoint, Form, Recorder};
    type Poll = fn(Progress) -> ControlFlow<()>;
    type ToVec = Recorder<Vec<u8>>;
    let _: fn(u64, Option<u64>) -> Result<Film> = Film::with_stride;
    let _: fn(u64) -> Film = Film::for_animation;
    let _: fn(&Film) -> Option<u64> = Film::every;
    let _: fn(&Film, u64) -> u64 = Film::generations_to;

    let text = Form::Text(|_: &Universe, _: Option<Rect>, _: &mut dyn std::io::Write| Ok(()));
    let _ = [text, Form::Cells(Format::Rle), Form::Stats, Form::StatsJson];
    #[cfg(feature = "pictures")]
    let _ = [Form::Png, Form::Gif];
    let _: fn(Form) -> bool = Form::needs_window;
    let _: fn(Vec<u8>, Form, Film) -> ToVec = Recorder::new;
    let _: fn(ToVec, Option<u64>, Option<u32>) -> ToVec = Recorder::zoomed;
    let _: fn(ToVec) -> ToVec = Recorder::summed;
    let _: fn(&ToVec) -> Result<()> = Recorder::check;
    let _: fn(&ToVec) -> Option<Rect> = Recorder::window;
    let _: fn(ToVec, &mut Universe, Poll) -> Result<Vec<u8>> = Recorder::record;
    let _: fn(&mut ToVec, &mut Universe, Poll) -> Result<bool> = Recorder::advance;
    let _: fn(&mut ToVec, &Universe) -> Result<()> = Recorder::write;
    let _: fn(ToVec) -> Result<Vec<u8>> = Recorder::finish;
    let _: fn(&ToVec) -> Option<Checkpoint> = Recorder::checkpoint;
    let _: fn(&mut ToVec, &Checkpoint, &mut Universe, std::fs::File) -> Result<()> =
        Recorder::resume;
    let _: fn(&Checkpoint) -> u64 = Checkpoint::target;
    let _: fn(&Checkpoint) -> Option<&Counts> = Checkpoint::sum;

    let _: fn(&Explanation, u64) -> [Vec<String>; 5] = Explanation::tables;
    let _: fn(&Analysis, &str) -> String = Analysis::describe;
    let _: fn(&Object) -> String = Object::to_string;
    let _: fn(&Haul) -> Search = Search::resuming;
    let _: fn(&Search) -> &str = Search::seed;
    let _: fn(&mut Scene, &Pattern, Option<&str>) -> Result<()> = Scene::add_pattern;
}

#[test]
fn measures() {
    use lifeplane::{Fate, Fates, Form, Times};
    type Poll = fn(Progress) -> ControlFlow<()>;
    type Take = fn(Analysis) -> Result<()>;
    let (generations, every) = (2, 1);
    let _ = [
        Times::After(1),
        Times::Every { generations, every },
        Times::At(&[1]),
        Times::PerBoard(&[1]),
    ];
    let _: fn(u64, Option<u64>) -> Times<'static> = Times::with_stride;
    let _: fn(&Times<'static>, usize, usize) -> u64 = Times::generations_to;
    let _: fn(&Times<'static>) -> u64 = Times::last;
    let _: fn(&mut Stepper, Rect) -> Result<()> = Stepper::set_window;
    let _: fn(&Stepper, Times, Poll) -> Result<Stack> = Stepper::frames;
    type OfBytes = fn(&Stepper, &[u8], &mut [u8], Times, Poll) -> Result<()>;
    let _: OfBytes = Stepper::frames_of_bytes;
    let _: fn(&Stepper, Times, Option<&Stack>, Poll) -> Result<Counts> = Stepper::populations;
    type IntoBytes = fn(&Stepper, Times, Option<&Stack>, &mut [u8], Poll) -> Result<()>;
    let _: IntoBytes = Stepper::populations_into;
    let _: fn(&Stepper, Times, Form, Vec<u8>, Poll) -> Result<()> = Stepper::write_stats;
    let _: fn(&Stepper, &Analyzer, Take, Poll) -> Result<()> = Stepper::analyze;
    let _: fn(&Stepper, u64, Poll) -> Result<Fates> = Stepper::fates;
    let _: fn(&Fates) -> &[Fate] = Fates::boards;
    let _: fn(&Fates) -> Vec<(Object, u64)> = Fates::census;
    let _: fn(Fate) -> (Kind, Option<u64>) = |fate| (fate.kind, fate.lifespan);
    let _: fn(Fate) -> (Option<u64>, u128) = |fate| (fate.period, fate.population);
    let _: fn(&Analysis) -> String = Analysis::to_string;

    type Lists = (Vec<u8>, Vec<u8>);
    let _: fn(&[u8], &[u8]) -> Result<Rule> = Rule::from_counts;
    let _: fn(&Rule) -> Option<Lists> = Rule::counts;
    let _: fn(&Pattern, Point) -> bool = Pattern::get;
    let _: fn(&mut Universe, Rect) -> Result<()> = Universe::erase;
}

#[test]
fn building() {
    use lifeplane::{Escape, Match};
    type Poll = fn(Progress) -> ControlFlow<()>;
    let _: fn(&Pattern) -> bool = Pattern::has_history;
    let _: [fn(Pattern) -> Pattern; 2] = [Pattern::with_history, Pattern::without_history];
    let _: fn(&Pattern) -> Option<Rect> = Pattern::extent;
    let _: fn(&Pattern, Point) -> u8 = Pattern::state;
    let _: fn(&Pattern, u8) -> Result<Pattern> = Pattern::cells_in_state;
    let _: fn(&Pattern, &Pattern, u8) -> Result<Pattern> = Pattern::with_state;
    let _: fn(std::fs::File, Option<Rule>) -> Result<Input> = Input::marked;
    let _: fn(Scene) -> Scene = Scene::with_marks;

    let _: fn(&Pattern, &Pattern, Poll) -> Result<Vec<Match>> = Pattern::find;
    let _: fn(&Pattern, &[Match], &Pattern, Poll) -> Result<Pattern> = Pattern::replaced;
    let _: fn(&Match) -> (Rect, String) = |found| (found.bounds(), found.placement());
    let _: fn(&Part) -> (Option<String>, String) = |part| (part.placement(), part.to_string());
    let _: fn(&[Part]) -> Vec<(Object, u64)> = Part::totals;

    let _: fn(&Pattern, u64, Poll) -> Result<Pattern> = Pattern::rewound;
    let _: fn(&Analysis) -> &[Escape] = Analysis::escapes;
    let _: fn(&Escape) -> (&Object, i128, u64) = |it| (it.object(), it.lane(), it.generation());
    let _: fn(&Traits) -> Option<(Rule, Rule)> = Traits::rule_range;

    let _: fn(Film, u64) -> Result<Film> = Film::with_margin;
    let _: fn(Film, &Universe, Poll) -> Result<Film> = Film::tracking;
    let _: fn(Film, &mut Universe, Poll) -> Result<Film> = Film::looping;
}

#[test]
#[cfg(feature = "pictures")]
fn themes() {
    use lifeplane::{Picture, Recorder, Theme};
    type ToVec = Recorder<Vec<u8>>;
    assert_eq!(
        Theme::Light.to_string().parse::<Theme>().ok(),
        Some(Theme::Light)
    );
    assert_eq!(Theme::default(), Theme::Dark);
    let _: fn(Picture, Theme) -> Picture = Picture::with_theme;
    let _: fn(Picture, f64) -> Result<Picture> = Picture::with_fps;
    let _: fn(Rect, u64, Option<u32>) -> Result<Picture> = Picture::for_board;
    let _: fn(ToVec, Theme, Option<f64>) -> ToVec = Recorder::styled;
}

#[test]
fn turns_and_changes() {
    use lifeplane::{Changes, Turn};
    is_value::<Turn>();
    let _: [Turn; 8] = Turn::OF_SQUARE;
    let _: fn(&Pattern, Turn) -> Result<Pattern> = Pattern::turned_by;
    let _: fn(&Pattern, &Pattern) -> Result<Pattern> = Pattern::symmetric_difference;
    let _: fn(&Pattern, u64) -> Result<Pattern> = Pattern::advanced;
    let _: fn(&Pattern) -> Result<Board> = Pattern::to_board;
    let _: fn(&mut Universe) -> Result<Changes> = Universe::step;
    let _: [fn(&Changes) -> &Pattern; 2] = [Changes::born, Changes::died];
}
