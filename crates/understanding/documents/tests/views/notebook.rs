use bounded_base::view::Collected;
use serde_json::json;

#[test]
fn cells_come_before_their_output_and_images_are_named() {
    let image = "QUJD".repeat(50);
    let notebook = json!({"cells": [
        {"cell_type": "markdown", "source": format!("# Title\n![a](data:image/png;base64,{image})")},
        {"cell_type": "code", "execution_count": 3, "source": ["plot()\n", "1 / 0"], "outputs": [
            {"output_type": "stream", "text": ["one\n", "two\n"]},
            {"output_type": "display_data", "data": {"image/png": image, "text/plain": "<Figure>"}},
            {"output_type": "display_data", "data": {"text/html": "<b>bold</b>", "text/plain": "<HTML>"}},
            {"output_type": "error", "ename": "Oops", "evalue": "zero",
             "traceback": ["\u{1b}[31mOops\u{1b}[0m: zero"]},
        ]},
    ]});
    let mut out = Collected::default();
    bounded_documents::notebook_text(&mut notebook.to_string().as_bytes(), &mut out).unwrap();
    let expected = "--- .cells[0]: markdown\n# Title\n![a](data:image/png;base64,…)\n\
                    --- .cells[1]: code, In [3]\nplot()\n1 / 0\n\
                    --- output\none\ntwo\n<Figure>\n[image/png]\nbold\nOops: zero";
    assert_eq!(out.rows.join("\n"), expected);
}
