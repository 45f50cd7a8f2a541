use bounded_base::view::Collected;

fn read(page: impl AsRef<[u8]>) -> Collected {
    let mut out = Collected::default();
    bounded_html::page_text(&mut page.as_ref(), &mut out).unwrap();
    out
}

fn text(page: &str) -> String {
    read(page).rows.join("\n")
}

#[test]
fn markup_becomes_plain_structure() {
    for (page, expected) in [
        ("<h2>A <a href='#a'>¶</a></h2><p>b\n <b>c</b>&amp;&nbsp;d<br>e", "## A\n\nb c& d\ne"),
        ("<ol start=9><li>a<ul><li><p>b<li>c</ul><li>d</ol>", "9. a\n   - b\n   - c\n10. d"),
        ("<table><tr><th>a<th>b<th>c<tr><td><p>1<td><td><code>3</code>", "a | b | c\n1 | | `3`"),
        ("<pre>\nif a &lt; b {\n\n  <i>c</i>\n}\n</pre>", "```\nif a < b {\n\n  c\n}\n```"),
        ("<del>$20</del><ins>$15</ins><button>a</button><button>b</button>", "~~$20~~$15 a b"),
        (
            "<math><mfrac><mrow><mi>x</mi><mo>+</mo><mn>1</mn></mrow><mn>2</mn></mfrac></math>",
            "(x+1)/2",
        ),
        ("<blockquote>2<sup>8</sup> <img alt=cat></blockquote>x", "> 2^8 [cat]\n\nx"),
        ("<table><tr><td><h1>a</h1><p>b<p>c</table>", "# a\n\nb\n\nc"),
    ] {
        assert_eq!(text(page), expected, "{page}");
    }
}

#[test]
fn scripts_and_styles_are_left_out() {
    let page = "<style>p>b{}</style>a<script>x='<p>'</script><svg><title/>s</svg><script/> b";
    assert_eq!(text(page), "a b");
}

#[test]
fn menus_come_after_the_content() {
    let out = read("<nav><ul><li>Home</ul></nav><p>Body");
    assert_eq!(out.rows, ["Body", "", "- Home"]);
    assert_eq!(out.lines, [1, 2, 3].map(Some));
    assert_eq!(out.notes, ["the page's menus are moved to the end, from line 3"]);
}

#[test]
fn text_survives_any_depth() {
    for tag in ["<div>", "<b>", "<ul><li>", "<table><tr><td>"] {
        let out = read(tag.repeat(20_000) + "<script>hidden</script>deep");
        let [row] = &out.rows[..] else { panic!("{tag}: {out:?}") };
        assert!(row.ends_with("deep") && row.len() < 60, "{tag}: {row}");
    }
}

#[test]
fn cells_stay_in_their_columns_below_a_rowspan() {
    let page =
        "<table><tr><td rowspan=2>a<td>b<td rowspan=3>c<td>d<tr><td>e<td>f<tr><td>g<td>h<td>i";
    assert_eq!(text(page), "a | b | c | d\n| e | | f\ng | h | | i");
}

#[test]
fn lists_are_numbered_as_in_a_browser() {
    for (page, expected) in [
        ("<ol reversed><li>a<ul><li>x</ul><li>b<li>c</ol>", "3. a\n   - x\n2. b\n1. c"),
        ("<ol reversed start=10><li>a<li>b</ol>", "10. a\n9. b"),
        ("<ol><li>a<li value=7>b<li>c</ol>", "1. a\n7. b\n8. c"),
        ("<ol type=I start=3><li>a<li>b</ol><ol type=a><li>c", "III. a\nIV. b\n\na. c"),
    ] {
        assert_eq!(text(page), expected, "{page}");
    }
}

#[test]
fn a_page_names_its_encoding() {
    let label = |page: &[u8]| bounded_html::declared_encoding(page);
    assert_eq!(label(b"<META CHARSET=Windows-1252>\xe9").unwrap(), "windows-1252");
    let old = b"<!-- <meta charset=big5> --><meta http-equiv=Content-Type content='text/html; charset=koi8-r'>";
    assert_eq!(label(old).unwrap(), "koi8-r");
    assert_eq!(label(b"<?xml version='1.0' encoding='ISO-8859-1'?><html>").unwrap(), "iso-8859-1");
    assert_eq!(label("<meta charset=latin1>é".as_bytes()), None);
}
