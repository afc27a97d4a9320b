//! Opens a document, and tells which version of the format it is in.

use alloc::{format, sync::Arc};

use gumption_script::diagnostic::{Diagnostic, Excerpt, Source};

use super::{
    conditions,
    markup::{Attribute, Document},
};

pub(super) fn open(source: &Arc<Source>) -> Result<Document<'_>, Diagnostic> {
    let mut document = Document::parse(source)?;
    let top = &document.elements[0];
    if !top.is("root") {
        let problem = format!("this XML is not BehaviorTree.CPP's: its top element is `<{}>`", Excerpt(top.tag));
        return Err(document.error(top.tag, problem).with_help("trees go inside `<root BTCPP_format=\"4\">`"));
    }
    document.is_version_3 = is_version_3(&document)?;
    if document.is_version_3 {
        document.elements.iter_mut().flat_map(|element| &mut element.attributes).for_each(Attribute::drop_dollar);
    }
    Ok(document)
}

fn is_version_3(document: &Document<'_>) -> Result<bool, Diagnostic> {
    let Some(version) = document.elements[0].get("BTCPP_format") else { return Ok(!shows_version_4(document)) };
    match version.text().split('.').next() {
        Some(major @ ("3" | "4")) => Ok(major == "3"),
        _ => {
            let problem = format!("the file is in version {} of the format", Excerpt(version.text()));
            Err(document.error_at(version.span, problem + ", and this gumption reads versions 3 and 4"))
        }
    }
}

/// BehaviorTree.CPP 4 only warns of a missing version, so some files for it have none.
fn shows_version_4(document: &Document<'_>) -> bool {
    document.elements.iter().any(|element| {
        let mut added = conditions::names().into_iter().chain(["_autoremap"]);
        added.any(|name| element.get(name).is_some()) || (element.tag == "Script" && element.get("code").is_some())
    })
}
