package symq.spool.json;

/**
 * Every name in the spool's files. Nothing on disk follows from a name, or an order, in Java.
 *
 * <p>A line opens with a Java type, less its package, and goes on in any lines that are indented. It lists a record's
 * fields in the order in which they are written, a sealed interface's members, or an enum's constants. A record with no
 * components needs no line.
 *
 * <pre>
 * name          as on disk. A list or a map is left out when empty, and any other field is always there
 * name(other)   in Java it is called other. This is how to rename something there
 * name@2        it came at feature level 2; with no mark, at level 0. Such a field needs a default
 * name?         left out when null
 * name=JSON     left out when equal to this, which holds no space. {} is a record of its own defaults
 * *name         a map whose entries stand among the record's fields
 * </pre>
 *
 * <p>Once released, a word may change only in its brackets, and a line may gain words only at a new level.
 */
public final class Format2 {
    public static final String DECLARATION = """
            # The bodies of files
            FormatFile: format segmentEntries crc32c
            Entry: position id parent time writer events parentEpoch? proposed=false
            Position: epoch number
            Link: position id
            History.Index: nextJobNumber finished
            History.Range: first last
            CheckpointCodec.Heading: link state jobs
            Families: families
            Families.Family: first siblings
            Families.Sibling: id name? output? origin? payload submitted modified?
            Inbox.Content: key seen letter
            Letter: Submission Change
            Letter.Submission: spec held=false payload
            Letter.Change: request
            HostFiles.Heartbeat: pulse head view? resting?
            HostFiles.View: settings active
            Startups.Overrides: processors? gpus? visibleGpus?
            Task: attempt key words throughShell=false directory? variables umask input=false member?
            Task.Member: step variables wrapper processors gpus streams
            Task.Streams: stdin? stdout? stderr? append=false label? terminal=false
            Task.File: path shared=false
            StepRequest: attempt started asked
            StepBook: host ownerUid started next running ended pages=0
            StepBook.Open: ticket step held
            StepBook.Share: host processors gpus
            StepBook.Page: steps
            Step: number name hosts tasks processors gpus=0 memoryBytes=0 start end? ending? usage={} largest?
              cancelled=false
            Step.Peak: host task memoryBytes virtualBytes

            # Events
            Event: Founded EpochBegun LevelRaised SiteApplied ModeForced Submitted HoldsChanged SetAside Altered
              JobsHidden Linked HostsReadmitted TasksDropped Started TurnTaken Reserved Signalled SuspensionChanged Stopped Stranded
              Reinstated Preempted Reprieved Resumed RoomKept RoomReleased
                PartEnded Requeued Finished Booked Unbooked FiringPlanned Fired HostEnrolled ContactChanged
              DeclaredDead OfflineChanged GpuDrainChanged GpuOutsiderChanged StrikesChanged HostRemoved Answered HorizonAdvanced
            Event.Founded: owner shared learning
            Learning: halfLife runsKept lengthsWindow pacesKept paceWeight shortestPaceSeconds leastComputingShare
            Event.EpochBegun: cause nextJobNumber by
            Event.EpochBegun.Cause: RESTORE REPAIR UPGRADE
            Event.LevelRaised: level by
            Event.SiteApplied: site by command?
            Event.ModeForced: forced? endedBy?
            Event.Submitted: job owner spec payload held=false
            Event.HoldsChanged: job holds by
            Event.SetAside: job reason
            Event.Altered: job spec open? by
            Event.JobsHidden: uid jobs by
            Event.Linked: job added unclaimed=0 never?
            Event.HostsReadmitted: array by
            Event.TasksDropped: array tasks by
            Event.Started: attempt slices manager queue?
            Event.TurnTaken: uid
            Event.Reserved: attempt host
            Event.Signalled: attempt signal by
            Event.SuspensionChanged: attempt suspended by
            Event.Preempted: attempt occasion manner grace="PT0S"
            Event.Reprieved: attempt
            Event.Resumed: attempt
            Event.RoomKept: room
            Event.RoomReleased: job
            Event.Stopped: attempt stop
            Event.Stranded: attempt
            Event.Reinstated: attempt
            Event.PartEnded: attempt host end
            Event.Requeued: attempt setback
            Event.Finished: job outcome
            Event.Booked: reservation
            Event.Unbooked: reservation by
            Event.FiringPlanned: template at
            Event.Fired: template planned firing
            Event.HostEnrolled: host incarnation hardware residence?
            Event.ContactChanged: host contact beat since?
            Event.DeclaredDead: host by
            Event.OfflineChanged: host reason? by
            Event.GpuDrainChanged: host device drained by
            Event.GpuOutsiderChanged: host device outsider? beat
            Event.StrikesChanged: host strikes
            Event.HostRemoved: host by
            Event.Answered: ticket answer
            Event.HorizonAdvanced: number

            # Resources
            Amounts: processors=0 memory(memoryBytes)=0 gpus=0 *declared
            Caps: *byName
            Resources: size={} time={} siteWide={} confinement={} ranks?
            Size: chunks arrangement="PACK" sharing="SHARED" sized=false virtualMemoryBytes=0 processMemoryBytes=0
            Resources.Arrangement: FREE PACK SCATTER VSCATTER
            Resources.Sharing: SHARED EXCL EXCLHOST
            Chunk: count=1 amounts needs={} mpiProcesses=1 ompThreads=1
            Chunk.Needs: host? gpu={} features={"type":"AllOf"}
            GpuNeeds: models memoryBytes=0 shareBytes=0
            Features: Has AllOf OneOf
            Features.Has: name
            Features.AllOf: parts
            Features.OneOf: parts
            TimeLimits: walltime? cpuTime?
            Confinement: fields machineClass? features={"type":"AllOf"} hosts excludedHosts
            Ranks: lines withGpu mostGpus?
            Ranks.Line: number count pins wish?
            Ranks.Wish: hops anchor?
            Slice: chunk=0 host field processors pooled={} gpus whole=false
            Slice.GpuSlot: device slot shareBytes=0 cardBytes=0

            # Jobs. The history is searched by the id that opens each
            Job: id owner spec payload submitted modified holds attempts=0 attempt? setbacks outcome? progress={}
              waits={} whySetAside?
            User: uid name groups
            PayloadRef: seen key digest
            Hold: USER OPERATOR SYSTEM
            JobSpec: name kind={"type":"Single"} demand depend={} continuations=0 retries=0
              dialect="PBS" output origin labels={}
              warningSignal? notified=false checksMessages=false
            WarningSignal: signal before to
            Recipients: All Script Steps Step Rank
            Recipients.Step: number
            Recipients.Rank: rank
            JobKind: Single Interactive Recurring Array(ArraySpec) Application Task
            JobKind.Recurring: cron
            JobKind.Task: offset?
            ArraySpec: indices most? knownByTasks=false numbered=false
            Indices: runs
            Indices.Run: first last step=1
            Application: components
            Application.End: index status? field?
            Component: name run paradigm granularity processors work urgent=false inputs
            Component.Run: SERIAL MESSAGE_PASSING SHARED_MEMORY
            Component.Granularity: COARSE MEDIUM FINE
            Component.Input: from bytes=0
            Demand: queues resources project? priority=0 notBefore? rerunnable=true preemptible=false
            Depend: on awaited=0 anyWillDo=false lingers=false
            Dependency: kind job count=0
            Dependency.Kind: AFTER AFTEROK AFTERNOTOK AFTERANY AFTERSTARTARRAY AFTEROKARRAY AFTERNOTOKARRAY
              AFTERANYARRAY BEFORE BEFOREOK BEFORENOTOK BEFOREANY RUNONE AFTER_PENDING AFTER_UNSUCCESSFUL
              AFTER_UNLESS_ERROR AFTER_COUNTERPART
            Dialect: PBS GRID_ENGINE SLURM
            Output: stdout stderr join="NONE" umask stdin? append=false makesDirectories=false
            Output.Join: NONE INTO_STDOUT INTO_STDERR
            JobSpec.Origin: host directory warnings startDirectory? repeats?
            Labels: texts mailOn keep foreign
            Label: ACCOUNT QOS GROUP MAIL_TO COMMENT WCKEY
            Labels.MailOccasion: NEVER BEGIN END ABORT FAILURE EACH_TASK
            Labels.KeptFile: STDOUT STDERR DIRECT
            Labels.Foreign: kind text
            Labels.Foreign.Kind: QUEUE FEATURE QOS GROUP RESOURCE
            Tasks: unstarted={} started=0 live=0 succeeded=0 failed=0 aborted=0 deleted=0 ends held={} failures={}
              hosts={}
            TaskHosts: proven streaks
            TaskHosts.Streak: host failures outdone=false
            Waits: open unclaimed=0 never?

            # Attempts, and how they end
            Attempt: id queue slices parts manager started signals stop? stranded=false suspendedBy? preemption?
                reprievedFrom? lentFor="PT0S" displaced
            Preemption: occasion manner grace="PT0S" since
            Preemption.Manner: REQUEUE SUSPEND
            MadeWayFor: Job Mode Drain
            MadeWayFor.Job: job number
            MadeWayFor.Mode: name
            MadeWayFor.Drain: host by
            KeptRoom: job queue slices displaced clearBy
            Attempt.Part: host incarnation reserved=false end?
            Attempt.Stop: cause by forced=false
            Attempt.Cause: DELETED HOST_LOST RERUN
            PartEnd: Exited Released LaunchFailed Lost
            PartEnd.Exited: status usage={} sessionId remark? warned=false
            PartEnd.Released: usage={} warned=false
            PartEnd.LaunchFailed: reason fault
            PartEnd.Fault: JOB HOST NO_ACCOUNT
            PartEnd.Lost: reason wasCutShort=false
            Usage: walltime="PT0S" cpuTime="PT0S" peakMemoryBytes=0 peakVirtualBytes=0 gpus={}
            GpuUse: watched="PT0S" busy="PT0S" idle="PT0S" peakBytes=0
            Setback: cause counts=false
            Outcome: ending usage={} causes
            Ending: Exited Signalled OverLimit LaunchFailed Aborted StageOutFailed NotRun WrongMessage
              Unchecked
            Ending.Exited: code
            Ending.Signalled: signal
            Ending.OverLimit: limit
            Ending.Limit: WALLTIME CPU_TIME MEMORY PROCESSES GPU_MEMORY
            Cause: Deleted DeletedUnheard Rerun NotStarted LaunchFailed LostOn HostDown HostSilent NotRerunnable
              NoRerunsLeft DependencyLost TaskDropped AllTasksDeleted TasksFailed ComponentFailed ComponentsNotRun
              InputFailed InputDeleted NoFiringLeft EndLost Reported Preempted Continued
              NoContinuationsLeft Retried HostBarred
            Cause.Deleted: by
            Cause.DeletedUnheard: by host
            Cause.Rerun: by
            Cause.Preempted: occasion ran warned=false
            Cause.Continued: ran
            Cause.NotStarted: host
            Cause.LaunchFailed: host detail
            Cause.LostOn: host detail
            Cause.HostDown: host
            Cause.HostSilent: host
            Cause.DependencyLost: condition target
            Cause.TasksFailed: tasks failed deleted=0 indices={}
            Cause.HostBarred: host failures
            Cause.Retried: host ending
            Cause.ComponentFailed: name ending
            Cause.ComponentsNotRun: count of
            Cause.InputFailed: name ending
            Cause.Reported: text

            # Payloads
            Payload: program directory? variables submitArguments staging? sources limits?
            Payload.Program: Script Command Processes Components
            Payload.Script: text shell? arguments wrapper
            Payload.Command: words
            Payload.Processes: lines wrapper mpi=false
            Payload.Processes.Line: program arguments
            Payload.Components: commands
            PayloadChanges: submitArguments variables unset directory? shell? arguments? limits memoryBytes=0
            PayloadChanges.ScriptArguments: words
            Staging: in out directory localHosts
            ProcessLimits: limits niceness=0 asked
            ProcessLimits.Limit: name soft=-1 hard=-1

            # Requests
            Request: Submit SubmitAgain Delete DeleteTasks Alter Rerun Suspend Hide AddHolds ReleaseHolds Signal Reserve
              CancelReservation ApplySite ForceMode SetOffline DrainGpu RemoveHost DeclareDead
            Request.Submit: spec held=false payload past
            Request.SubmitAgain: job spec held=false changes
            Past: asked job?
            Request.Delete: jobs force=false
            Request.DeleteTasks: array tasks force=false
            Request.Alter: jobs change
            Request.Rerun: jobs force=false
            Request.Suspend: jobs suspended
            Request.Hide: uid jobs
            Request.AddHolds: jobs holds
            Request.ReleaseHolds: jobs holds
            Request.Signal: jobs signal to={"type":"All"}
            Request.Reserve: name? start end purpose
            Request.CancelReservation: id
            Request.ApplySite: site base? command?
            Request.ForceMode: mode? length
            Request.SetOffline: host reason? vacate=false
            Request.DrainGpu: host device drained
            Request.RemoveHost: host
            Request.DeclareDead: host incarnation beat ends
            Request.Reserve.Purpose: ForJobs ForMaintenance
            Request.Reserve.ForJobs: users resources
            Request.Reserve.ForMaintenance: hosts
            Alteration: changes
            Change: Name Queues Room Walltime CpuTime SiteAmount NeededFeatures OnlyHosts ExcludedHosts Project
              Priority NotBefore Stdout Stderr Join Umask Labelled MailOn Keep Noted Rerunnable MostRunning Holds After
              Warning Notified Preemptible Continuations Retries
            Change.Name: name
            Change.Queues: queues
            Change.Room: size
            Change.Walltime: limit
            Change.CpuTime: limit
            Change.SiteAmount: resource amount
            Change.NeededFeatures: features
            Change.OnlyHosts: hosts
            Change.ExcludedHosts: hosts
            Change.Project: project
            Change.Priority: priority
            Change.NotBefore: time
            Change.Stdout: template
            Change.Stderr: template
            Change.Join: join
            Change.Umask: umask
            Change.Labelled: label text
            Change.MailOn: occasions
            Change.Keep: files
            Change.Noted: word
            Change.Rerunnable: rerunnable
            Change.Preemptible: preemptible
            Change.Continuations: most
            Change.Retries: most
            Change.Warning: signal
            Change.Notified: notified
            Change.MostRunning: tasks
            Change.Holds: holds
            Change.After: conditions

            # Answers
            Ticket: sender key seen
            Answer: job? refusals reservation?
            Refusal: job? reason
            Refusal.Code: UNKNOWN_JOB UNAUTHORIZED SYSTEM ILLEGAL_VALUE RUNNING BAD_STATE UNKNOWN_QUEUE QUEUE_DISABLED
              SITE_CHANGED EXPIRED OVERTAKEN UNKNOWN_RESOURCE OVER_LIMIT NOT_RERUNNABLE TARGET_FINISHED UNKNOWN_HOST
              TOO_MANY_JOBS UNKNOWN_RESERVATION RESERVATION_REFUSED JOB_FINISHED
            Reason: Broken Blocked OutOfRange TooLarge Unknown WrongScope QueueDisabled NotQueueUser NotReservationUser
              TooManyJobs OverCap OverWalltime OutlastsReservation DoesNotFit Barred InQueue OfComponent BadDependency
              Frozen NoSuchSignal NoSuchRank NoSuchGpu ForcedTooLong HostHasJobs Overbooked JobsMayLast Unbookable Reported More
              Migrated
            Reason.Broken: rule
            Reason.Blocked: obstacle name
            Reason.Obstacle: OPERATORS_ONLY PERSONAL_SPOOL QUEUE_GONE QUEUE_HAS_JOBS SITE_HAS_JOBS HOST_NEVER_STARTED
              HOST_HEARD_FROM HOST_DECLARED HOST_UP RESERVATION_ENDS_FIRST RESERVATION_TOO_SMALL NOT_HOSTS_OWNER
              LONGER_DELAYS_JOB LONGER_MEETS_RESERVATION LONGER_OUTLASTS_RESERVATION LONGER_IN_CLOSED_FIELD
              LONGER_OVER_BUDGET
            Reason.OutOfRange: attribute
            Reason.TooLarge: processors chunks
            Reason.Unknown: noun name choices nearest?
            Reason.Noun: QUEUE FEATURE QOS GROUP RESOURCE HOST MODE RESERVATION
            Reason.WrongScope: resource siteWide
            Reason.QueueDisabled: queue open
            Reason.NotQueueUser: user queue open
            Reason.NotReservationUser: reservation owner
            Reason.TooManyJobs: user jobs most
            Reason.OverCap: queue resource asked most bytes
            Reason.OverWalltime: queue asked most
            Reason.OutlastsReservation: reservation asked left
            Reason.DoesNotFit: misfit
            Reason.Barred: violation
            Reason.InQueue: queue reason
            Reason.OfComponent: index name reason
            Reason.BadDependency: condition flaw site
            Reason.Flaw: NO_SUCH_JOB JUST_FINISHED NO_ARRAY TOO_FEW_TASKS RECURRING OTHERS_JOB TASK TOO_LATE
              NOT_EXPECTED TOO_MANY_RIVALS CIRCLE ONLY_AT_SUBMISSION NEVER_MET
            Reason.Frozen: attributes
            Reason.NoSuchSignal: signal
            Reason.NoSuchRank: rank ranks
            Reason.NoSuchGpu: host device gpus
            Reason.ForcedTooLong: mostDays
            Reason.HostHasJobs: host jobs first site
            Reason.Overbooked: reservations
            Reason.JobsMayLast: jobs more site
            Reason.Unbookable: reason
            Reason.Reported: by text
            Reason.Reporter: CRON SITE_FILE SPOOL KEPT_PAYLOAD
            Reason.More: jobs like
            Reason.Migrated: code text
            Rule: WAITED_TOO_LONG UNREADABLE UNDECIDABLE TOO_MANY_JOBS_NAMED SUBMISSION_STALLED NO_JOBS_AS_ROOT
              RUN_FILE_PLACES_ITSELF INTERACTIVE_NOT_RERUNNABLE RECURRING_STANDS_ALONE TOO_MANY_RECURRING NO_FIRING_LEFT
              RESERVATION_IN_LIST PREEMPTIBLE_MUST_RERUN CONTINUED_MUST_RERUN PREEMPTIBLE_IN_RESERVATION
              GPU_SHARE_NOT_EXCLUSIVE GPU_SHARE_NOT_RESERVED RETRIED_MUST_RERUN
              NO_SUCH_JOB JOB_FINISHED NOT_OWNER NOT_RUNNING NOT_SUSPENDED MAKING_WAY SUSPENDED ENDING
              NOT_RERUNNABLE TOO_MANY_REQUEUES TAKES_NO_SIGNAL TOO_MANY_SIGNALS HAS_NO_RANKS OPERATORS_HOLD
              HOLDS_ARE_THE_ARRAYS TASKS_OUT_OF_RANGE TOO_MANY_RANGES OPERATORS_HIDE_OTHERS HIDDEN_OUT_OF_RANGE
              ALTER_THE_ARRAY NOT_AN_ARRAY RUNNING_CANNOT_MOVE TASKS_UNDER_WAY APPLICATION_IS_FIXED COMPONENT_IS_FIXED
              RECURRING_CANNOT_WAIT STARTED_CANNOT_WAIT OPERATORS_RAISE_LIMITS TOO_MANY_DEPENDENCIES TARGET_FINISHED
              SITE_CHANGED COMMAND_TOO_LONG COMMENT_TOO_LONG BAD_PERIOD BAD_NAME NO_HOSTS_NAMED TOO_MANY_USERS
              TOO_MANY_RESERVATIONS TOO_FEW_HOSTS_UP WARNED_TO_CONTINUE
              WALLTIME_USED_UP
            Attribute: NAME QUEUE ROOM WALLTIME CPU_TIME SITE_RESOURCES FEATURES HOSTS EXCLUDED_HOSTS OUTPUT LABELS COMMENT
              PROJECT PRIORITY RERUNNABLE START_TIME HOLDS DEPENDENCIES ARRAY APPLICATION RECURRENCE RUN_FILE
              SUBMIT_DIRECTORY WARNINGS PROGRAM DIRECTORY VARIABLES STAGING SCRIPT_PATH PROCESS_LIMITS SIGNALS
                PREEMPTIBLE CONTINUATIONS RETRIES MAIL
            Misfit: NoProcessors NoField EmptyFields NoFeatures UnknownHost UnusableHost NoGpuModel NoGpuMemory ChunkTooLarge
              TotalTooLarge OverSiteTotal NoHostForChunk NoHostForJob TooManyChunks ChunksDoNotPack NoCluster FieldsLack
              NoSuchProcessor PinnedTwice PinBarred PinnedFieldLacks NoGpu TooManyGpuTasks TooFewGpusAllowed PinBusy
              GpusBusy
            Misfit.NoField: scope
            Misfit.Scope: queue queueHasFields confinement unheard
            Misfit.Sample: first more
            Misfit.EmptyFields: scope
            Misfit.NoFeatures: needed known scope
            Misfit.UnknownHost: host nearest? known scope
            Misfit.UnusableHost: host why scope
            Misfit.UnusableHost.Why: CONFINEMENT QUEUE NO_PROCESSORS
            Misfit.NoGpuModel: model known scope
            Misfit.NoGpuMemory: needs mostBytes=0 scope
            Misfit.ChunkTooLarge: asked most needs besideInstances scope
            Misfit.Quantity: resource amount inBytes
            Misfit.TotalTooLarge: asked total features scope
            Misfit.OverSiteTotal: asked total
            Misfit.NoHostForChunk: asked scope
            Misfit.NoHostForJob: asked most scope
            Misfit.TooManyChunks: chunks most bound scope
            Misfit.TooManyChunks.Bound: PER_JOB HOSTS FIELDS
            Misfit.ChunksDoNotPack: chunks asked scope
            Misfit.NoCluster: processors gpuEach
            Misfit.FieldsLack: resource processes enoughFor scope
            Misfit.NoSuchProcessor: line processor siteProcessors
            Misfit.PinnedTwice: line processor firstLine
            Misfit.PinBarred: line processor field host why needs scope
            Misfit.PinBarred.Bar: QUEUE HOST CONFINEMENT FEATURES NO_GPU
            Misfit.PinnedFieldLacks: line processor resource
            Misfit.NoGpu: needs scope
            Misfit.TooManyGpuTasks: tasks room scope
            Misfit.TooFewGpusAllowed: gpus
            Misfit.PinBusy: line processor
            RuleViolation: OverLimit OverBudget NoProject ModeClosed TooLong OutsideFields NoCommonFields InLaterMode
              InEveryMode AsExclusive
            RuleViolation.OverLimit: limit asked
            RuleViolation.OverBudget: allowance askedHours
            RuleViolation.NoProject: projects
            RuleViolation.ModeClosed: mode
            RuleViolation.TooLong: mode longest hasWalltime
            RuleViolation.OutsideFields: mode fields
            RuleViolation.NoCommonFields: lastMode
            RuleViolation.InLaterMode: mode cause
            RuleViolation.InEveryMode: first
            RuleViolation.AsExclusive: cause
            Limit: scope setBy most
            Limit.Scope: USER_IN_QUEUE ALL_IN_QUEUE USER_IN_MODE JOB_IN_MODE
            Allowance: account resource inGigabytes hours
            Firing.Skipped: Held Overlapped Refused Migrated
            Firing.Overlapped: earlier
            Firing.Refused: reason
            Firing.Migrated: text
            Firing: Made Held Overlapped Refused Migrated
            Firing.Made: job

            # The site
            Site: name timezone? operators settings fields links queues groups modes calendar budgets launchKeys
              componentRules? catalog={}
            Site.Settings: managerTimeout hostTimeout killDelay? loginShell autoJoin? activeManagers maxReruns hooks={}
              safeguards={}
            Hooks: prologue? epilogue? hookTimeout? stagingTimeout? sendmail? fence?
            Safeguards: allowRoot? maxProcesses? keepHistory? maxQueued? maxRequestRate? rerunOnSilence? keepFailed? umask?
            FieldSpec: name host stated={} gpuSlots=1 exclusive=false resources={} features traits={} owners
            FieldSpec.Stated: processors? memoryBytes? gpus? gpuModel? gpuMemoryBytes?
            FieldSpec.Traits: machineClass? cluster? speed? links?
            Site.Link: from to
            QueueSpec: name aliases isDefault=false fields defaults={} perJob={} perUser={} total={} priority=0
              access={} takesJobs=true startsJobs=true rerunOnSilence? givingWay={}
            QueueSpec.GivingWay: manner? grace?
            QueueSpec.Defaults: walltime? memoryBytes?
            QueueSpec.Access: users groups
            JobLimits: amounts={} walltime?
            RunLimits: jobs? amounts={}
            Mode: name policy? priority=0 fields closed=false overrun=false perJob={} perUser={} vacate=false
            Policy: FIFO EASY FAIR
            CalendarRule: mode cron? days? hours? dates except users groups
            Budget: account hours
            Budget.Account: kind name per
            Budget.Kind: USER GROUP PROJECT
            Budget.Period: DAY WEEK MONTH
            LaunchKey: name memoryBytes? fields machineClass? queue? env wrapper checksMessages=false
            ComponentRules: bandwidth? preferences?
            ComponentRules.Preference: granularities paradigms except urgent? classes
            Catalog: resources ignored qos
            ResourceSpec: name unit="PIECES" count?
            ResourceSpec.Unit: PIECES BYTES

            # Hosts
            Host: name incarnation hardware enrolled contact beat offline? strikes=0 revised residence? silentSince?
              drainedGpus
            DrainedGpu: device uuid? by
            Host.Contact: UP STOPPED SILENT LOST
            Hardware: processors memoryBytes gpus cpus whyNoMoreGpus?
            Hardware.Gpu: uuid? model? fault? memoryBytes=0 reservedBytes=0 wiring? outsider?
            Hardware.Wiring: number distances
            Hardware.Outsider: user? program?
            HostIdentity: machineId cards boot processSpace directory
            Orders: asOf incarnation siteName settings processors gpus knownStopped=false orders knownSilent=false
              knownBeat=0
            Orders.Order: attempt incarnation intent owner spec payload slices signals suspendedBy? submitted? stoppedFor?
                preemption? carriesOn=false
            Orders.Intent: RESERVE RUN KILL
            Report: pulse incarnation obeyed hardware attempts residence? permit? trouble? gpus
            GpuReading: device utilization? usedBytes? holders outsiders
            GpuReading.Holder: attempt utilization? usedBytes=0 idleFor="PT0S"
            GpuReading.OutsideProcess: pid whose usedBytes=0
            Report.Item: attempt progress
            Report.Progress: Holding Running Ended
            Report.Holding: usage={}
            Report.Running: sessionId usage={}
            Report.Ended: end
            Pulse: beat daemon clock stopped=false
            Pulse.DaemonId: machine bootId pid level=0

            # The state
            Snapshot: position time founding level=0 site nextJobNumber horizon agenda={} experience(usageHistory)={} hosts answers
              jobs forcedMode? spending amendments? hidden keptRooms
            ForcedMode: mode until by
            ConsoleChanges: filed by replaced
            HiddenJobs: uid ranges
            HiddenJobs.Range: first last
            Spending.Total: account since cost
            Spending.Cost: *seconds
            Agenda: lastReservation=0 reservations series
            Reservation: number name? owner start end purpose
            Reservation.Purpose: ForJobs ForMaintenance
            Reservation.ForJobs: users resources slices
            Reservation.ForMaintenance: hosts
            Series: template next timezone? fired? latest? skipped?
            UsageHistory: runs use lengths={} turnTaken=false turns paces
            UsageHistory.Run: seconds askedSeconds
            UsageHistory.Use: seconds asOf
            UsageHistory.Lengths: jobs=0 meanLog=0 work=0 workLog=0 workWait=0
            ComponentPace: application component machineClass factor
            """;

    private Format2() {}
}
