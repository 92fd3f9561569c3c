use std::collections::BTreeSet;

use pulldown_cmark::{Event, Tag, TagEnd};

use super::{Page, files_in, pages};

impl Page {
    fn links(&self) -> Vec<String> {
        let of = |event| match event {
            Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => vec![dest_url.to_string()],
            Event::Html(html) | Event::InlineHtml(html) => {
                html.split("src=\"").skip(1).filter_map(|own| own.split('"').next()).map(Into::into).collect()
            }
            _ => Vec::new(),
        };
        self.events().flat_map(of).filter(|own| !own.starts_with("https://")).collect()
    }

    /// As GitHub makes them of headings.
    fn anchors(&self) -> Vec<String> {
        let (mut all, mut heading) = (Vec::new(), None::<String>);
        for event in self.events() {
            match (event, &mut heading) {
                (Event::Start(Tag::Heading { .. }), _) => heading = Some(String::new()),
                (Event::Text(text) | Event::Code(text), Some(own)) => {
                    own.push_str(&text.to_lowercase().replace(' ', "-"))
                }
                (Event::End(TagEnd::Heading(_)), _) => all.extend(heading.take()),
                _ => {}
            }
        }
        all.iter()
            .map(|own| own.replace(|letter: char| !letter.is_alphanumeric() && !"-_".contains(letter), ""))
            .collect()
    }
}

#[test]
fn every_link_leads_somewhere_and_every_page_and_picture_is_linked() {
    let (mut broken, mut reached) = (Vec::new(), BTreeSet::new());
    for page in pages() {
        for link in page.links() {
            let (file, anchor) = link.split_once('#').unwrap_or((&link, ""));
            let path = if file.is_empty() { page.path.clone() } else { page.path.with_file_name("").join(file) };
            match path.canonicalize() {
                Ok(own) if anchor.is_empty() || Page::read(path).anchors().contains(&anchor.into()) => {
                    _ = reached.insert(own)
                }
                _ => broken.push(format!("{}: {link}", page.path.display())),
            }
        }
    }
    let all = ["md", "jpg", "svg"].into_iter().flat_map(|own| files_in("docs", own));
    broken.extend(
        all.filter(|own| !reached.contains(&own.canonicalize().unwrap()))
            .map(|own| format!("{} is not linked", own.display())),
    );
    assert!(broken.is_empty(), "{broken:#?}");
}
