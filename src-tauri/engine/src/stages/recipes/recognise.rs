//! Decides whether a recipe is about a server, and how sure that is.

use super::Introduction;
use super::clue::Clue;
use super::format::Recipe;
use super::launch::{Launch, Stage};
use crate::model::names::program_name;

/// Ordered from the weakest.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Sign {
    /// It lists the same tools, as a fork or a rewrite would.
    Tools,
    ServerName,
    /// The program's name or the address.
    Label,
    Package,
}

impl Recipe {
    /// What the launch alone shows.
    pub(super) fn sign_in_launch(&self, line: &Launch<'_>) -> Option<Sign> {
        let in_mode = |stage: &&Stage| self.subcommand.as_ref().is_none_or(|word| stage.args.contains(word));
        line.stages.iter().filter(in_mode).flat_map(|stage| &stage.clues).filter_map(|clue| self.sign_of(clue)).max()
    }

    /// With an introduction, every sign but the package must be borne out by the tools.
    pub(super) fn sign(&self, line: &Launch<'_>, introduction: Option<Introduction<'_>>) -> Option<Sign> {
        let in_launch = self.sign_in_launch(line);
        let Some(introduction) = introduction.filter(|_| in_launch != Some(Sign::Package)) else { return in_launch };
        if !self.tools.iter().all(|name| introduction.tool(name).is_some()) {
            return None;
        }
        let named = introduction.handshake.server_name.as_ref().is_some_and(|name| self.server_names.contains(name));
        in_launch.or(named.then_some(Sign::ServerName)).or(self.known_by_tools_alone().then_some(Sign::Tools))
    }

    fn sign_of(&self, clue: &Clue) -> Option<Sign> {
        let among = |names: &[String], spell: fn(&str) -> Clue| names.iter().any(|name| spell(name) == *clue);
        match clue {
            Clue::Npm(_) => among(&self.npm, Clue::npm).then_some(Sign::Package),
            Clue::Pypi(_) => among(&self.pypi, Clue::pypi).then_some(Sign::Package),
            Clue::Image(_) => among(&self.images, Clue::image).then_some(Sign::Package),
            Clue::Program(program) => {
                let mut packages = self.npm.iter().chain(&self.pypi);
                let named = self.programs.iter().any(|name| program_name(name) == *program);
                (named || packages.any(|name| name == program)).then_some(Sign::Label)
            }
            Clue::Address(_) => {
                self.urls.iter().any(|url| Clue::address(url).as_ref() == Some(clue)).then_some(Sign::Label)
            }
        }
    }
}
