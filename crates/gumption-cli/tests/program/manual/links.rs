//! Every relative link leads somewhere, and every page can be reached.

use std::path::Path;

use super::page::Page;
use crate::harness::workspace;

fn leads_somewhere(page: &Page, link: &str) -> bool {
    let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
    let target = if file.is_empty() { page.path.clone() } else { page.path.with_file_name("").join(file) };
    workspace().join(&target).exists()
        && (anchor.is_empty() || Page::read(target).anchors.iter().any(|known| known == anchor))
}

#[test]
fn every_link_leads_somewhere() {
    let (mut count, mut faults) = (0, String::new());
    for page in Page::all() {
        for (line, link) in page.links.iter().filter(|(_, link)| !link.contains("://")) {
            count += 1;
            if !leads_somewhere(&page, link) {
                faults += &page.fault(*line, &format!("`{link}` leads nowhere"));
            }
        }
    }
    assert!(faults.is_empty() && count > 0, "in {count} links:\n{faults}");
}

#[test]
fn the_readme_lists_every_page() {
    let links = Page::read("README.md".into()).links;
    for page in Page::all().iter().filter(|page| page.path.starts_with("docs")) {
        assert!(links.iter().any(|(_, link)| Path::new(link) == page.path), "it lacks {:?}", page.path);
    }
}
