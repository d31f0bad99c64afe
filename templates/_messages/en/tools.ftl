## file-guard

file-protected = file-guard: `{ $path }` is protected by `{ $pattern }` in the `paths` option. Leave it as it is, or ask the user to change it.
file-sensitive = file-guard: `{ $path }` holds secrets, git's own data, or the settings of the hooks.
file-guard-weakened = file-guard: this `hookctl` command can turn a guard off or weaken it.
file-guard-unsure = file-guard cannot tell which files this changes: { $cause }.

## command-guard

shell-syntax = { $problem } on line { $line }
shell-too-complex = too long or too deeply nested to follow
command-unsure = command-guard cannot tell what this command does: { $cause }. Safer: split it into simpler commands.
command-replaced = command-guard: `{ $command }` is against a rule of the user's, who says: { $advice }
branch-commit = command-guard: `{ $command }` commits on `{ $branch }`, which the `branches` option protects. Safer: start a branch with `git switch -c NAME`.
branch-push = command-guard: `{ $command }` pushes to `{ $branch }`, which the `branches` option protects. Safer: push another branch, and open a pull request.
branch-unknown = command-guard: `{ $command }` changes a branch that is not known until it runs, and the `branches` option protects some. Safer: write the branch and the folder out.
files-and-size = { $files ->
        [one] 1 file
       *[other] { $files } files
    } ({ $size })
saved = command-guard saved { files-and-size } first: `{ $restore }` gives them back.
would-save = command-guard would first save { files-and-size } that cannot be had again.
not-saved = command-guard could not save what this would destroy: { $cause }.
not-copied = { files-and-size } of { $places }: { $cause }
save-git-silent = git does not say which files it would discard
save-too-large = { $files ->
        [one] 1 file
       *[other] { $files } files
    } of { $size } are too much to save
save-too-many = over { $files } files are too many to save
save-too-slow = the copy took too long
save-cut-short = the copy was cut short

## What a command would do, and the safer way. `$command` comes in backquotes

command-harms = command-guard: { $harm } Safer: { $safer }.
command-by-way-of = `{ $origin }`, by way of `{ $command }`,
harm-deny-listed = { $command } is on the `deny` list.
    .safer = do without it, or ask the user to run it
harm-fork-bomb = { $command } starts copies of itself without end.
    .safer = use a loop with a limit
harm-failed-cd = { $command } follows a `cd` to a folder that does not exist, so it would run in the wrong one.
    .safer = join the two with `&&`
harm-unknown-commands = { $command } runs commands that are not known until it runs.
    .safer = print them first, and then run them written out
harm-kills-runtime = { $command } ends every process of a runtime, also those of other programs and perhaps the client itself.
    .safer = end the one process by its id or its port
harm-writes-disk = { $command } writes straight to a disk.
    .safer = write to an image file, and leave the disk to the user
harm-shreds-file = { $command } destroys a file beyond recovery.
    .safer = plain `rm`, or `git rm`
harm-deletes-unknown-path = { $command } deletes a path that is not known until it runs, so nothing can be saved.
    .safer = write the path out, so that it can be checked
harm-deletes-system-folder = { $command } deletes the home folder, a system folder or one that holds the project.
    .safer = name the folders meant, as in `rm -r build`
harm-deletes-personal-files = { $command } deletes keys or personal settings.
    .safer = move it aside with `mv`, or leave it to the user
harm-deletes-outside = { $command } deletes outside the project.
    .safer = { harm-deletes-personal-files.safer }
harm-deletes-project = { $command } deletes the whole project.
    .safer = { harm-deletes-system-folder.safer }
harm-deletes-project-files = { $command } deletes the project's files wholesale.
    .safer = name the files meant
harm-deletes-history = { $command } deletes the repository's history.
    .safer = `git checkout --orphan NAME` starts afresh and keeps it
harm-deletes-repository = { $command } deletes part or all of a git repository.
    .safer = use git's own commands, or move it aside
harm-deletes-if-empty = { $command } deletes the whole project if the variable is empty.
    .safer = { harm-deletes-unknown-path.safer }
harm-deletes-by-filter = { $command } deletes whichever of the project's folders a filter picks.
    .safer = { harm-deletes-system-folder.safer }
harm-deletes-sources = { $command } deletes every source file of a kind.
    .safer = `git rm` refuses to lose changes
harm-overwrites-vital-file = { $command } overwrites a file that the system, git or the user depends on.
    .safer = append with `>>`, or keep a copy with `cp` first
harm-overwrites-outside = { $command } overwrites a file outside the project.
    .safer = { harm-overwrites-vital-file.safer }
harm-empties-project = { $command } empties every file in the project.
    .safer = { harm-deletes-project-files.safer }
harm-overwrites-unknown = { $command } overwrites a file or disk that is not known until it runs.
    .safer = { harm-deletes-unknown-path.safer }
harm-moves-vital-files = { $command } moves away what the system or the project depends on.
    .safer = copy it with `cp -a`
harm-project-permissions = { $command } replaces the mode of every file in the project.
    .safer = change only the files that need it
harm-system-permissions = { $command } changes who may use a whole system or home folder.
    .safer = { harm-project-permissions.safer }
harm-vital-permissions = { $command } changes who may use files that the system or the user depends on.
    .safer = { harm-project-permissions.safer }
harm-overwrites-remote-main = { $command } overwrites the history of a main branch on the remote.
    .safer = push to a new branch, or undo commits with `git revert`
harm-overwrites-remote = { $command } overwrites history on the remote.
    .safer = `git push --force-with-lease` on a branch of your own
harm-deletes-remote-refs = { $command } deletes branches or tags on the remote.
    .safer = `git push --dry-run` shows what would go
harm-discards-changes = { $command } discards uncommitted changes.
    .safer = `git stash` puts them aside and can be undone
harm-deletes-untracked = { $command } deletes untracked files, which git cannot bring back.
    .safer = `git clean -n` lists them, and `git stash -u` puts them aside
harm-deletes-stash = { $command } deletes stashed work.
    .safer = `git stash branch NAME` keeps it on a branch
harm-drops-commits = { $command } drops commits that may be on no other branch.
    .safer = `git branch -d` refuses when commits would be lost
harm-prunes-lost-commits = { $command } removes git's means of recovering lost commits.
    .safer = plain `git gc` keeps recent ones
harm-rewrites-history = { $command } rewrites the whole history.
    .safer = run it in a fresh clone
harm-erases-disk = { $command } erases a disk or a file system.
    .safer = `lsblk -f` shows what is there; leave the erasing to the user
harm-changes-partitions = { $command } changes partitions or removes volumes.
    .safer = `lsblk -f` or `fdisk -l` shows the layout without changing it
harm-stops-machine = { $command } stops the machine or everything running on it.
    .safer = stop the one service or process concerned
harm-removes-account = { $command } removes an account, its jobs, its keys or the firewall's rules.
    .safer = save a copy first, for example with `crontab -l` or `iptables-save`
harm-empties-recycle-bin = { $command } empties the recycle bin, which may hold the only copy of a file.
    .safer = leave that to the user
harm-removes-system-packages = { $command } removes what the system needs to run.
    .safer = name the packages or paths meant, and read what would go before agreeing
harm-drops-whole-database = { $command } drops a whole database.
    .safer = dump it first, and leave the dropping to the user
harm-drops-database = { $command } drops a database.
    .safer = dump it first, for example with `pg_dump` or `mysqldump`
harm-drops-tables = { $command } drops tables or deletes all their rows.
    .safer = select the rows first, limit the change with WHERE, or take a dump
harm-resets-database = { $command } empties or drops the application's database.
    .safer = apply migrations forwards, or dump the database first
harm-wipes-device = { $command } wipes the data of an app or a device.
    .safer = install over it, which keeps the data, or copy the data first
harm-deletes-volumes = { $command } deletes volumes, or containers or images wholesale, with their data.
    .safer = `docker compose down` without `-v` keeps volumes; remove the others by name
harm-deletes-cluster-resources = { $command } deletes cluster resources.
    .safer = add `--dry-run=client` to see what would go
harm-destroys-infrastructure = { $command } destroys managed infrastructure.
    .safer = preview it, for example with `terraform plan -destroy`
harm-deletes-stored-objects = { $command } deletes stored objects or backups.
    .safer = list them first, or add the tool's dry-run flag
harm-deletes-cloud-resources = { $command } deletes cloud resources.
    .safer = describe or list them first, and leave the deleting to the user
harm-deletes-published = { $command } deletes a hosted repository or something published.
    .safer = archive or deprecate it instead
