//! How a channel's look-ups are doing. Only the node that asks one knows of its outage.

use serde::Serialize;
use utoipa::ToSchema;

use pathways_model::NodeReport;
use pathways_store::Millis;

#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct LookupStatus {
    pub name: String,
    /// Null unless messages wait for it.
    pub outage: Option<Outage>,
}

#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Outage {
    pub since: Millis,
    /// What is wrong, and what to do.
    pub cause: String,
    /// The node that gets no answer, if there are several.
    pub node: Option<String>,
}

impl LookupStatus {
    pub(super) fn named(name: String) -> Self {
        Self { name, outage: None }
    }

    /// Takes up the longest outage that any node reports.
    pub(super) fn find_outage(&mut self, channel: &str, nodes: &[NodeReport]) {
        let on_node = |node: &NodeReport| {
            let mut outages = node.outages.iter();
            let found = outages.find(|it| it.channel == channel && it.lookup == self.name)?;
            Some(Outage {
                since: Millis(found.since),
                cause: found.cause.clone(),
                node: (nodes.len() > 1).then(|| node.name.clone()),
            })
        };
        self.outage = nodes.iter().filter_map(on_node).min_by_key(|it| it.since.0);
    }
}
