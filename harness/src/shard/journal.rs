//! Keeps a part file up to date while an engine counts.

use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context as _, Result, bail, ensure};
use searchbench_engines::{Answer, Context, Ledger, Tally};

use super::file::{self, Content};
use super::lock::Lock;
use super::part::{Count, Part, Shard};
use crate::system::interrupt;

/// Saves come at doubling intervals, so that a short count loses little and thousands of long ones
/// do not crowd a shared file system.
const FIRST_SAVE: Duration = Duration::from_millis(200);
const LONGEST_PAUSE: Duration = Duration::from_secs(4);

/// How often Ctrl-C is looked for.
const POLL: Duration = Duration::from_millis(50);

/// The exclusive use of one part file.
pub(crate) struct Journal {
    path: PathBuf,
    books: Arc<Books>,
    remark: Option<String>,
    _lock: Lock,
}

impl Journal {
    /// Takes up `shard` of `count` where the file in `dir` left off, if there is one.
    pub(crate) fn open(dir: &Path, count: Count, shard: Shard) -> Result<Self> {
        let path = dir.join(file::name(shard));
        let lock = Lock::take(dir, &path)?;
        let (part, remark) = restore(&path, &count, shard)?;
        let part = Mutex::new(part);
        Ok(Self {
            path,
            books: Arc::new(Books {
                count,
                shard,
                part,
                tasks: OnceLock::new(),
            }),
            remark,
            _lock: lock,
        })
    }

    /// What the user should know of the file that was found.
    pub(crate) fn remark(&self) -> Option<&str> {
        self.remark.as_deref()
    }

    /// Runs `solve` on the tasks that are left, and saves as it goes, also at Ctrl-C. Returns its
    /// result and the count of the whole shard.
    pub(crate) fn run<R>(
        &self,
        context: &Context,
        solve: impl FnOnce(&Context) -> Result<R>,
    ) -> Result<(R, Answer)> {
        let context = context.with_ledger(self.books.clone());
        let run = || {
            thread::scope(|scope| {
                let (solving, solved) = mpsc::channel();
                let saver = scope.spawn(|| {
                    let saved = self.save_until(solved, &context);
                    saved.inspect_err(|_| context.cancel().raise())
                });
                let result = solve(&context);
                drop(solving);
                saver.join().expect("saving does not panic").and(result)
            })
        };
        let Ok(result) = interrupt::deferred(run) else {
            bail!("interrupted; run the same command again to resume");
        };
        Ok((result?, self.total()?))
    }

    fn save_until(&self, solved: Receiver<()>, context: &Context) -> Result<()> {
        let began = Instant::now();
        let mut due = FIRST_SAVE;
        while solved.recv_timeout(POLL) == Err(RecvTimeoutError::Timeout) {
            if interrupt::check().is_err() {
                context.cancel().raise();
            }
            let elapsed = began.elapsed();
            if elapsed >= due {
                self.save(elapsed)?;
                due = elapsed + elapsed.min(LONGEST_PAUSE);
            }
        }
        self.save(began.elapsed())
    }

    fn save(&self, elapsed: Duration) -> Result<()> {
        // A copy, so that the workers do not wait for the disk.
        let Some(mut part) = self.books.part().clone() else {
            return Ok(());
        };
        part.milliseconds = part.milliseconds.saturating_add(elapsed.as_millis() as u64);
        file::write(&self.path, &part)
    }

    fn total(&self) -> Result<Answer> {
        let part = self.books.part();
        let (Some(part), Some(&tasks)) = (&*part, self.books.tasks.get()) else {
            bail!("this engine does not number its tasks, so its work cannot be saved");
        };
        ensure!(
            part.tasks == tasks,
            "{} divides the count in another way; use another folder",
            self.path.display()
        );
        Ok(part.tally.count)
    }
}

/// The part that `path` holds, if it can be resumed, and a remark on it.
fn restore(path: &Path, count: &Count, shard: Shard) -> Result<(Option<Part>, Option<String>)> {
    if !path.exists() {
        return Ok((None, None));
    }
    let shown = path.display();
    match file::read(path)? {
        Content::Part(part) if (&part.count, part.shard) == (count, shard) => {
            let remark = format!("resuming {shown}, which is {}% done", part.percent_done());
            Ok((Some(part), Some(remark)))
        }
        Content::Part(part) => bail!(
            "{shown} belongs to another count, part {} of {}, not {shard} of {count}; \
             use another folder or remove the file",
            part.shard,
            part.count
        ),
        Content::OtherFormat(version) => bail!(
            "{shown} has format {version}, from another version of searchbench; \
             resume it with that version or use another folder"
        ),
        Content::Damaged => {
            let aside = path.with_extension(file::DAMAGED);
            fs::rename(path, &aside).with_context(|| format!("cannot move the damaged {shown}"))?;
            let aside = aside.display();
            let remark = format!("{shown} is damaged; keeping it as {aside} and counting afresh");
            Ok((None, Some(remark)))
        }
    }
}

/// The part in memory, which the workers write to.
#[derive(Debug)]
struct Books {
    count: Count,
    shard: Shard,
    /// A new part is absent until the engine has said how many tasks it has.
    part: Mutex<Option<Part>>,
    tasks: OnceLock<u64>,
}

impl Books {
    fn part(&self) -> MutexGuard<'_, Option<Part>> {
        self.part.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Ledger for Books {
    fn open(&self, tasks: u64) -> Vec<Range<u64>> {
        self.tasks.get_or_init(|| tasks);
        let mut part = self.part();
        let part = part.get_or_insert_with(|| Part::new(self.count.clone(), self.shard, tasks));
        if part.tasks == tasks {
            part.left.clone()
        } else {
            Vec::new()
        }
    }

    fn record(&self, task: u64, tally: Tally) {
        if let Some(part) = &mut *self.part() {
            part.finish(task, tally);
        }
    }
}
