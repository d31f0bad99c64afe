//! The commands that the manual shows.

use std::fs;

use clap::Parser;
use hookctl::cli::Cli;

use crate::in_repository;
use crate::support::Sandbox;

/// Each call of hookctl in the page's `sh` blocks.
fn examples(page: &str) -> Vec<String> {
    let text = fs::read_to_string(in_repository(page)).unwrap();
    let blocks = text.split("```sh\n").skip(1).map(|rest| rest.split("```").next().unwrap());
    let calls = blocks
        .flat_map(str::lines)
        .flat_map(|line| line.split(" && "))
        .filter_map(|call| call.strip_prefix("hookctl "));
    calls.map(|call| call.split(" # ").next().unwrap().trim().to_owned()).collect()
}

fn is_valid(arguments: &str) -> bool {
    Cli::try_parse_from(shlex::split(&format!("hookctl {arguments}")).unwrap()).is_ok()
}

fn pages() -> Vec<String> {
    let names =
        fs::read_dir(in_repository("docs")).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    names.filter(|name| name.ends_with(".md")).map(|name| format!("docs/{name}")).chain(["README.md".into()]).collect()
}

#[test]
fn the_examples_of_the_readme_and_the_guides_run_in_their_order() {
    let guides = ["quickstart.ja", "quickstart.ko", "teams", "lockout", "own-templates", "protection", "other-clients"]
        .map(|name| format!("docs/{name}.md"));
    for page in guides.into_iter().chain(["README.md".into()]) {
        let sandbox = Sandbox::new();
        sandbox.git_init();
        sandbox.write("drafts/one.md", "");
        sandbox.write("server.log", "all quiet");
        sandbox.write("~/src/orders/README", "");
        let examples = examples(&page);
        assert!(!examples.is_empty(), "{page}");
        for example in examples {
            let takes_yes = is_valid(&format!("{example} --yes"));
            sandbox.sh(&format!("hookctl {example}{}", if takes_yes { " --yes" } else { "" })).exits(0);
        }
    }
}

#[test]
fn every_example_is_valid_usage() {
    for page in pages() {
        for example in examples(&page) {
            assert!(is_valid(example.split(" > ").next().unwrap()), "{page}: {example}");
        }
    }
}

#[test]
fn every_link_leads_to_a_file() {
    for page in pages() {
        let path = in_repository(&page);
        let text = fs::read_to_string(&path).unwrap();
        let targets = text.split("](").skip(1).map(|rest| rest.split([')', '#']).next().unwrap());
        for target in targets
            .filter(|target| target.ends_with(".md") || target.ends_with(".svg"))
            .filter(|it| !it.contains("://"))
        {
            assert!(path.with_file_name(target).exists(), "{page}: {target}");
        }
    }
}
