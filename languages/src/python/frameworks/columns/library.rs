//! What pandas and Polars call their tables, and which of their arguments name columns.

use rkg_resolve::Trails;

pub const PANDAS: &str = "pandas";
pub const POLARS: &str = "polars";

/// What makes a table, beside the functions that start with `read_`, `scan_` or `from_`.
const MAKERS: &str = "DataFrame LazyFrame concat merge merge_asof merge_ordered melt pivot \
    pivot_table json_normalize get_dummies";

/// What gives something whose keys are not the table's columns.
const EXITS: &str = "T attrs columns corr dt index plot schema shape size str style to_dict \
    to_dicts to_json to_numpy to_series tolist to_list transpose unique value_counts values";

/// What gives a table, its groups or its rows, all of which have its columns as attributes.
const KEEPERS: &str = "__getitem__ __iter__ __next__ assign astype convert_dtypes copy drop \
    drop_duplicates dropna explode fillna groupby head iloc iterrows itertuples join loc melt merge \
    nlargest nsmallest query reindex rename replace reset_index sample set_index sort_index \
    sort_values tail";

/// What a table, a column or a group has that is no column, and is used without a call.
const ATTRIBUTES: &str = "Index T array at attrs axes cat columns dt dtype dtypes empty flags \
    groups hasnans iat iloc index indices is_monotonic_decreasing is_monotonic_increasing \
    is_unique ix list loc name nbytes ndim ngroups plot shape size sparse str struct style values \
    apply count head max mean min sum";

/// Which arguments of a function or a method name columns.
#[derive(Default)]
pub struct Usage {
    /// The positions of those that it reads.
    pub positions: std::ops::Range<usize>,
    pub keywords: &'static str,
    /// Whether it makes the columns that `positions` and `keywords` name.
    pub writes: bool,
    /// Whether each keyword is itself a new column.
    pub defines: bool,
}

/// A value that comes from one of the two libraries.
pub struct Origin {
    pub library: &'static str,
    /// The names on the way from the library to it.
    steps: Vec<String>,
}

impl Origin {
    /// Of several ways, one that leads to a table.
    pub fn of(trails: &Trails) -> Option<Origin> {
        let origins = [PANDAS, POLARS].into_iter().flat_map(|library| {
            trails.within(library).map(move |rest| Origin {
                library,
                steps: rest.split('.').skip(1).map(str::to_owned).collect(),
            })
        });
        origins.min_by_key(|origin| !origin.is_table())
    }

    pub fn last(&self) -> &str {
        self.steps.last().map_or("", String::as_str)
    }

    pub fn is_table(&self) -> bool {
        is_table(&self.steps)
    }

    /// Whether it is a table, or anything that was made of one.
    pub fn is_from_a_table(&self) -> bool {
        after_maker(&self.steps).is_some()
    }

    /// Whether an attribute of this name can be nothing but a column.
    pub fn has_column(&self, attribute: &str) -> bool {
        let keeps = |steps: &[String]| steps.iter().all(|step| is_among(KEEPERS, step));
        self.library == PANDAS
            && after_maker(&self.steps).is_some_and(keeps)
            && !attribute.starts_with('_')
            && !is_among(ATTRIBUTES, attribute)
    }

    /// For what is called.
    pub fn usage(&self) -> Option<Usage> {
        const ALL: usize = usize::MAX;

        let (name, before) = self.steps.split_last()?;
        let reads = |positions, keywords| Usage {
            positions,
            keywords,
            ..Usage::default()
        };
        let writes = |positions, keywords| Usage {
            writes: true,
            ..reads(positions, keywords)
        };
        let defines = |positions| Usage {
            defines: true,
            ..reads(positions, "")
        };
        let is_polars = self.library == POLARS;
        Some(match name.as_str() {
            "DataFrame" | "LazyFrame" | "from_dict" => writes(0..1, "data schema columns"),
            _ if name.starts_with("read_") || name.starts_with("scan_") => reads(
                0..0,
                "columns dtype index_col parse_dates schema schema_overrides usecols",
            ),
            "NamedAgg" | "Grouper" => reads(0..1, "column key"),
            "merge" | "merge_asof" | "join_asof" => reads(0..0, "on left_on right_on by"),
            "col" | "over" | "sort_by" | "exclude" | "by_name" if is_polars => reads(0..ALL, "by"),
            "alias" if is_polars => writes(0..1, "name"),
            "sum" | "mean" | "min" | "max" | "median" | "first" | "last" | "count" | "n_unique"
                if is_polars && before.is_empty() =>
            {
                reads(0..ALL, "")
            }
            "pivot" | "pivot_table" | "melt" | "unpivot" => {
                reads(0..0, "index columns values on id_vars value_vars")
            }
            _ if !is_table(before) => return None,
            "join" => reads(0..0, "on left_on right_on"),
            "select" | "with_columns" | "agg" if is_polars => defines(0..ALL),
            "group_by" | "sort" | "drop" | "explode" | "partition_by" if is_polars => {
                reads(0..ALL, "by")
            }
            "unique" | "drop_nulls" if is_polars => reads(0..1, "subset"),
            "assign" | "agg" | "aggregate" => defines(0..0),
            "groupby" | "sort_values" | "set_index" | "explode" | "get" | "get_column" | "pop"
            | "drop_duplicates" | "duplicated" | "value_counts" => {
                reads(0..1, "by keys column subset")
            }
            "drop" | "dropna" | "filter" | "reindex" => reads(0..0, "columns subset items"),
            "nlargest" | "nsmallest" => reads(1..2, "columns"),
            "insert" => writes(1..2, "column"),
            "plot" | "hist" | "boxplot" => reads(0..0, "x y column by"),
            "astype" | "fillna" | "cast" | "rename" => Usage::default(),
            _ => return None,
        })
    }
}

fn is_table(steps: &[String]) -> bool {
    after_maker(steps).is_some_and(|rest| !rest.iter().any(|step| is_among(EXITS, step)))
}

/// The steps after the last that makes a table.
fn after_maker(steps: &[String]) -> Option<&[String]> {
    let makes = |step: &String| {
        let mut prefixes = ["read_", "scan_", "from_"].iter();
        prefixes.any(|it| step.starts_with(it)) || is_among(MAKERS, step)
    };
    Some(&steps[steps.iter().rposition(makes)? + 1..])
}

pub fn is_among(words: &str, word: &str) -> bool {
    words.split_ascii_whitespace().any(|other| other == word)
}
