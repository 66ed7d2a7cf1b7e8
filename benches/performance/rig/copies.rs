//! Makes a large store quickly, by copying the rows of delivered messages with `sqlite3`.
//!
//! A copy has the size and the index entries of a real message, and a duplicate key of its own. Its
//! content does not open, since that is sealed for the original's row.

use super::engine::Project;
use crate::Result;

/// The temporary tables hold the rows to copy.
const PREPARE: &str = "
    PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA cache_size = -500000; BEGIN;
    CREATE TEMP TABLE m AS SELECT * FROM messages WHERE channel = 'adt';
    CREATE TEMP TABLE d AS SELECT * FROM deliveries WHERE channel = 'adt';
    CREATE TEMP TABLE a AS SELECT * FROM attempts WHERE delivery_id IN (SELECT id FROM d);
    CREATE TEMP TABLE c AS SELECT * FROM contents WHERE id IN (SELECT id FROM m);
    CREATE TEMP TABLE o AS SELECT * FROM outputs WHERE id IN (SELECT id FROM d);
    CREATE TEMP TABLE r AS SELECT * FROM replies WHERE id IN (SELECT id FROM d);
    CREATE TEMP TABLE t AS SELECT * FROM search_terms WHERE message_id IN (SELECT id FROM m);
    CREATE TEMP TABLE k AS SELECT * FROM duplicate_keys WHERE channel = 'adt';";

const FINISH: &str = "
    INSERT OR IGNORE INTO duplicate_index SELECT substr(key, 1, 8), message_id FROM duplicate_keys
        ORDER BY 1;
    UPDATE facts SET value = (SELECT MAX(id) FROM messages)
        WHERE name IN ('message_ids', 'keys indexed through', 'terms indexed through');
    UPDATE facts SET value = (SELECT MAX(id) FROM deliveries) WHERE name = 'delivery_ids';
    COMMIT; PRAGMA journal_mode = WAL;";

/// Gives the channel `adt` at least `total` messages. Those that it has must be the store's last,
/// and no engine may run.
pub fn multiply(project: &Project, total: usize) -> Result<()> {
    let count = project.run_sql("SELECT COUNT(*) FROM messages WHERE channel = 'adt';")?;
    let count: usize = count.trim().parse()?;
    let times = total.div_ceil(count);
    let mut script = PREPARE.to_owned();
    for shift in (1..times).map(|copy| copy * count) {
        script += &format!(
            "UPDATE m SET id = id + {count}; INSERT INTO messages SELECT * FROM m;
             UPDATE d SET id = id + {count}, message_id = message_id + {count};
             INSERT INTO deliveries SELECT * FROM d;
             UPDATE a SET delivery_id = delivery_id + {count}; INSERT INTO attempts SELECT * FROM a;
             INSERT INTO contents SELECT id + {shift}, sealed FROM c;
             INSERT INTO outputs SELECT id + {shift}, sealed FROM o;
             INSERT INTO replies SELECT id + {shift}, sealed FROM r;
             INSERT INTO search_terms SELECT (message_id + {shift}) >> 11, term, message_id + {shift}
                 FROM t;
             INSERT INTO duplicate_keys
                 SELECT channel, message_id + {shift}, randomblob(16), content, seen_at FROM k;\n"
        );
    }
    script += &format!("UPDATE counts SET count = count * {times} WHERE channel = 'adt';{FINISH}");
    project.run_sql(&script).map(drop)
}
