//! What a caller of the API may do.

use serde::{Deserialize, Serialize};
use strum::VariantArray;
use utoipa::ToSchema;

macro_rules! scopes {
    ($($variant:ident = $name:tt from $role:ident,)*) => {
        /// A token lists its scopes, and a user has those of a role.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        #[derive(Serialize, Deserialize, ToSchema)]
        #[derive(strum::Display, strum::EnumString, strum::IntoStaticStr, VariantArray)]
        pub enum Scope {
            $(#[serde(rename = $name)] #[strum(serialize = $name)] $variant,)*
        }

        impl Scope {
            fn lowest_role(self) -> Role {
                match self {
                    $(Self::$variant => Role::$role,)*
                }
            }
        }
    };
}

scopes! {
    StatusRead = "status:read" from Viewer,
    MessagesRead = "messages:read" from Viewer,
    DeliveriesRead = "deliveries:read" from Viewer,
    OperationsRead = "operations:read" from Viewer,
    ContentRead = "content:read" from Operator,
    EventsRead = "events:read" from Operator,
    AuditRead = "audit:read" from Operator,
    DeliveriesWrite = "deliveries:write" from Operator,
    MessagesWrite = "messages:write" from Operator,
    ChannelsWrite = "channels:write" from Operator,
    StateWrite = "state:write" from Operator,
    GrantsWrite = "grants:write" from Admin,
    FailuresPurge = "failures:purge" from Admin,
    PatientsErase = "patients:erase" from Admin,
}

named_enum! {
    /// Each may do all that those before it may.
    Role {
        /// Sees no content, and changes nothing.
        Viewer,
        Operator,
        Admin,
    }
}

impl Role {
    pub fn scopes(self) -> Vec<Scope> {
        let all = Scope::VARIANTS.iter().copied();
        all.filter(|scope| scope.lowest_role() <= self).collect()
    }
}
