//! The scripts around a channel's connectors: deploy, undeploy, preprocessor and postprocessor.

use super::Draft;
use super::scripts::Scope;
use crate::finding::Place;
use crate::js::Js;
use crate::secrets::Variables;
use crate::settings::Setting;
use crate::steps::does_only;
use crate::usage::{Map, MapUse, Usage};

impl Draft<'_> {
    /// The server's script and the channel's own, unless they are as Mirth offers them.
    fn hooks(&self, own: Setting<'_>, name: &str, contexts: [&'static str; 2]) -> Vec<Scope> {
        let global = self
            .server
            .global_scripts
            .get(name)
            .map_or("", String::as_str);
        let stem = name.to_lowercase();
        let usual = if name == "Preprocessor" {
            "return message"
        } else {
            "return"
        };
        let scripts = [(format!("global-{stem}"), global), (stem, own.raw())];
        let is_idle = |code: &str| {
            does_only(code, usual)
                || code.trim().is_empty()
                || (usual == "return" && does_only(code, ""))
        };
        let all = scripts.into_iter().zip(contexts);
        let busy = all.filter(|((_, code), _)| !is_idle(code));
        busy.map(|((stem, code), context)| Scope::single(&stem, context, code))
            .collect()
    }

    pub(super) fn preprocessors(&mut self, channel: Setting<'_>) -> Vec<Js> {
        let contexts = ["GLOBAL_PREPROCESSOR", "CHANNEL_PREPROCESSOR"];
        let scopes = self.hooks(channel.get("preprocessingScript"), "Preprocessor", contexts);
        self.has_preprocessor = !scopes.is_empty();
        self.scripts(&scopes).0
    }

    /// The channel's runs before the server's.
    pub(super) fn postprocessors(&mut self, channel: Setting<'_>) -> (Vec<Js>, Usage) {
        let contexts = ["GLOBAL_POSTPROCESSOR", "CHANNEL_POSTPROCESSOR"];
        let mut scopes = self.hooks(
            channel.get("postprocessingScript"),
            "Postprocessor",
            contexts,
        );
        scopes.reverse();
        self.scripts(&scopes)
    }

    fn scripts(&mut self, scopes: &[Scope]) -> (Vec<Js>, Usage) {
        let mut usage = Usage::default();
        let scripts = scopes
            .iter()
            .map(|it| self.script(it, &mut usage))
            .collect();
        self.usage.add(&usage);
        (scripts, usage)
    }

    /// Finds what the deploy scripts put into the global maps, which the connectors' settings may use.
    pub(super) fn survey_deploy_scripts(
        &mut self,
        channel: Setting<'_>,
    ) -> Vec<(Scope, Vec<MapUse>)> {
        let contexts = ["GLOBAL_DEPLOY", "CHANNEL_DEPLOY"];
        let mut surveyed = Vec::new();
        for scope in self.hooks(channel.get("deployScript"), "Deploy", contexts) {
            let variables = std::mem::replace(&mut self.variables, Variables::new(""));
            let writes = self.write_script(&scope).writes;
            self.variables = variables;
            self.files.pop();
            self.deployed.extend_from_slice(&writes);
            surveyed.push((scope, writes));
        }
        surveyed
    }

    /// Those that put something into a global map which the channel reads.
    pub(super) fn deploy_scripts(&mut self, surveyed: Vec<(Scope, Vec<MapUse>)>) -> Vec<Js> {
        let mut scripts = Vec::new();
        for (scope, writes) in surveyed.into_iter().rev() {
            let is_server = scope.context == "GLOBAL_DEPLOY";
            let finds = |read: &MapUse| {
                let is_put =
                    |it: &MapUse| read.key.is_none() || it.key.is_none() || it.key == read.key;
                (read.map == Map::Any || read.map.is_global()) && writes.iter().any(is_put)
            };
            let is_read = self.usage.reads.iter().any(finds);
            if is_server && !is_read {
                continue;
            }
            let usage = self.write_script(&scope);
            if !is_read {
                self.note_not_run(&scope);
                continue;
            }
            self.check_deploy_script(&scope, &usage);
            self.usage.add(&usage);
            scripts.insert(0, self.import(&scope.stem));
        }
        scripts
    }

    pub(super) fn undeploy_script(&mut self, channel: Setting<'_>) {
        let own = channel.get_or("undeployScript", "shutdownScript");
        for scope in self.hooks(own, "Undeploy", ["GLOBAL_UNDEPLOY", "CHANNEL_UNDEPLOY"]) {
            if scope.context == "CHANNEL_UNDEPLOY" {
                self.write_script(&scope);
                self.note_not_run(&scope);
            }
        }
    }

    fn check_deploy_script(&mut self, scope: &Scope, usage: &Usage) {
        let place = self.start_of(scope);
        self.findings.note(
            &place,
            "The deploy script runs before each message. What it puts into a global map holds until a message changes it, and only this channel sees it.",
            "Give other channels such a value with `pathways state set --shared`.",
        );
        if usage.clock.is_some()
            || usage.is_random
            || !usage.routes.is_empty()
            || !usage.queries.is_empty()
        {
            self.findings.needs_work(
                &place,
                "The deploy script uses the clock, random numbers, a database or the router, which Mirth did only once.",
                "Move that to a transformer, or put the value into the state with `pathways state set`.",
            );
        }
    }

    fn note_not_run(&mut self, scope: &Scope) {
        self.findings.note(
            &self.start_of(scope),
            "This script is not run, since Pathways neither deploys nor undeploys a channel.",
            "If it does more than log, do that by other means. `pathways state set --shared` fills the global map for other channels.",
        );
    }

    fn start_of(&self, scope: &Scope) -> Place {
        let file = Some(format!("transforms/{}/{}.js", self.name, scope.stem));
        Place { file, line: 1 }
    }
}
