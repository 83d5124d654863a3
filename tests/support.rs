//! Scratch repositories, and the built binary run in them, away from the real home folder.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use rmcp::model::{CallToolRequestParams, CallToolResult, ProtocolVersion};
use rmcp::service::RunningService;
use rmcp::transport::TokioChildProcess;
use rmcp::{ClientLifecycleMode, ClientServiceExt, RoleClient, ServiceError};
use serde_json::Value;
use tempfile::TempDir;
use tokio::runtime::Runtime;

/// The binary under test.
pub const RKG: &str = env!("CARGO_BIN_EXE_rkg");

/// A git repository in a temporary folder, beside a home folder of its own.
pub struct Scratch {
    _folder: TempDir,
    pub root: PathBuf,
    pub home: PathBuf,
}

impl Scratch {
    /// A repository on the branch `main` with these files, none of them committed.
    pub fn new(files: &[(&str, &str)]) -> Scratch {
        let folder = tempfile::tempdir().unwrap();
        let base = folder.path().canonicalize().unwrap();
        let scratch = Scratch {
            _folder: folder,
            root: base.join("shop"),
            home: base.join("home"),
        };
        fs::create_dir(&scratch.root).unwrap();
        fs::create_dir(&scratch.home).unwrap();
        scratch.git(&["init", "-q", "-b", "main"]);
        for (path, text) in files {
            scratch.write(path, text);
        }
        scratch
    }

    /// As [`Scratch::new`], from one text in which a line `--- path` starts each file.
    pub fn case(text: &str) -> Scratch {
        let scratch = Scratch::new(&[]);
        for file in format!("\n{text}").split("\n--- ").skip(1) {
            let (path, text) = file.split_once('\n').unwrap_or((file, ""));
            scratch.write(path, format!("{text}\n"));
        }
        scratch
    }

    /// A copy of `fixtures/shop`, committed.
    pub fn shop() -> Scratch {
        let scratch = Scratch::fixture("shop");
        scratch.commit("Open the shop");
        scratch
    }

    /// A copy of a folder of `fixtures`, not committed.
    pub fn fixture(name: &str) -> Scratch {
        let scratch = Scratch::new(&[]);
        let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures");
        copy_folder(&fixtures.join(name), &scratch.root);
        scratch
    }

    pub fn write(&self, path: &str, bytes: impl AsRef<[u8]>) {
        let file = self.root.join(path);
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(file, bytes).unwrap();
    }

    pub fn commit(&self, message: &str) {
        self.git(&["add", "-A"]);
        self.git(&["commit", "-q", "--allow-empty", "-m", message]);
    }

    pub fn git(&self, arguments: &[&str]) -> String {
        let identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"];
        Run::of(self.command("git").args(identity).args(arguments)).succeeded()
    }

    /// Runs rkg at the root and gives its stdout. Panics unless it exits with 0.
    pub fn rkg(&self, arguments: &[&str]) -> String {
        self.run(arguments).succeeded()
    }

    /// Runs a query with `--json` and parses its answer.
    pub fn json(&self, arguments: &[&str]) -> Value {
        serde_json::from_str(&self.rkg(&[arguments, &["--json"]].concat())).unwrap()
    }

    /// Each symbol but modules and packages, sorted, as `id | kind | visibility | signature | doc`.
    pub fn symbols(&self) -> Vec<String> {
        let graph = self.rkg(&["export", "graph"]);
        let rows = graph.lines().map(|it| serde_json::from_str(it).unwrap());
        let mut symbols: Vec<String> = rows
            .filter(|row: &Value| row["type"] == "symbol" && row["kind"] != "module")
            .filter(|row| row["kind"] != "package")
            .map(|row| {
                let keys = ["id", "kind", "visibility", "signature", "doc"];
                keys.map(|key| row[key].as_str().unwrap_or("-")).join(" | ")
            })
            .collect();
        symbols.sort();
        symbols
    }

    /// Runs rkg at the root, however it ends.
    pub fn run(&self, arguments: &[&str]) -> Run {
        Run::of(self.command(RKG).args(arguments))
    }

    /// A command that runs at the root, with nothing but [`Scratch::environment`].
    pub fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(&self.root).stdin(Stdio::null());
        command.env_clear().envs(self.environment());
        command
    }

    /// The whole environment of a program under test.
    pub fn environment(&self) -> Vec<(&'static str, OsString)> {
        vec![
            ("PATH", std::env::var_os("PATH").unwrap_or_default()),
            ("HOME", self.home.clone().into()),
            ("XDG_CONFIG_HOME", self.home.join(".config").into()),
            ("XDG_CACHE_HOME", self.home.join(".cache").into()),
            ("GIT_CONFIG_NOSYSTEM", "1".into()),
        ]
    }
}

/// How a program ended.
#[derive(Debug)]
pub struct Run {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    pub fn of(command: &mut Command) -> Run {
        let output = command.output().unwrap();
        Run {
            code: output.status.code(),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }

    #[track_caller]
    pub fn succeeded(self) -> String {
        assert_eq!(self.code, Some(0), "{self:#?}");
        self.stdout
    }
}

/// A real MCP client, connected to the built binary. Its calls block.
pub struct Mcp {
    pub client: RunningService<RoleClient, ()>,
    pub runtime: Runtime,
}

impl Mcp {
    /// `rkg mcp serve` at the root, with the newest protocol's life cycle.
    pub fn start(scratch: &Scratch) -> Mcp {
        let mut server = scratch.command(RKG);
        server.args(["mcp", "serve"]);
        let preferred_versions = vec![ProtocolVersion::V_2026_07_28];
        Mcp::connect(server, ClientLifecycleMode::Discover { preferred_versions })
    }

    pub fn connect(server: Command, life_cycle: ClientLifecycleMode) -> Mcp {
        let mut builder = tokio::runtime::Builder::new_current_thread();
        let runtime = builder.enable_all().build().unwrap();
        let client = runtime.block_on(async {
            let transport = TokioChildProcess::new(tokio::process::Command::from(server)).unwrap();
            ().serve_with_lifecycle(transport, life_cycle)
                .await
                .unwrap()
        });
        Mcp { client, runtime }
    }

    /// The text of a tool's reply. Panics if the reply is an error.
    #[track_caller]
    pub fn call(&self, tool: &str, arguments: Value) -> String {
        let result = self.try_call(tool, arguments).unwrap();
        assert_eq!(result.is_error, Some(false), "{result:#?}");
        only_text(&result)
    }

    /// The text of a tool's error. Panics if the reply is not one.
    #[track_caller]
    pub fn refusal(&self, tool: &str, arguments: Value) -> String {
        let result = self.try_call(tool, arguments).unwrap();
        assert_eq!(result.is_error, Some(true), "{result:#?}");
        only_text(&result)
    }

    pub fn try_call(&self, tool: &str, arguments: Value) -> Result<CallToolResult, ServiceError> {
        let mut request = CallToolRequestParams::new(tool.to_owned());
        request.arguments = arguments.as_object().cloned();
        self.runtime.block_on(self.client.call_tool(request))
    }
}

impl Drop for Mcp {
    /// Closes the server's stdin and waits for it, so that no test leaves a process behind.
    fn drop(&mut self) {
        let _ = self.runtime.block_on(self.client.close());
    }
}

fn only_text(result: &CallToolResult) -> String {
    assert_eq!(result.structured_content, None);
    assert_eq!(result.content.len(), 1);
    result.content[0].as_text().unwrap().text.clone()
}

#[track_caller]
pub fn assert_holds(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no `{part}` in\n{text}");
    }
}

/// The o200k tokens of a text.
pub fn tokens(text: &str) -> usize {
    bpe_openai::o200k_base().count(text)
}

fn copy_folder(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap() {
        let entry = entry.unwrap();
        let target = to.join(entry.file_name());
        if entry.file_name() == ".rkg" {
            continue;
        }
        if entry.file_type().unwrap().is_dir() {
            copy_folder(&entry.path(), &target);
        } else {
            fs::copy(entry.path(), target).unwrap();
        }
    }
}
