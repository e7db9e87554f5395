package symq.qmgr.edit;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import symq.cli.wording.ResourceWords;
import symq.model.resource.Amounts;
import symq.model.site.Catalog;
import symq.model.site.Policy;
import symq.model.site.ResourceSpec;
import symq.model.text.Names;
import symq.model.text.Spelling;
import symq.qmgr.edit.Attribute.Form;
import symq.qmgr.syntax.CommandErrors;
import symq.qmgr.syntax.Noun;
import symq.sitefile.SiteFile;

/** The attributes of each kind of object. */
public final class AttributeCatalog {
    public static final String DEFAULT_QUEUE = "default_queue";

    public static final String AVAILABLE = "resources_available.";
    static final String TYPE = "type";
    static final String FLAG = "flag";

    private static final List<Attribute> SERVER = List.of(
            own(DEFAULT_QUEUE, Form.QUEUE, "takes the jobs that name no queue"),
            own("name", Form.TEXT, "the server part of job ids"),
            own("timezone", Form.TEXT, "of the calendar and the budgets"),
            own("operators", Form.USERS, "who may change the site and anyone's jobs"),
            own("manager_timeout", Form.TEXT, "a daemon unheard for this long is silent"),
            own("host_timeout", Form.TEXT, "a host unheard for this long is lost"),
            own("kill_delay", Form.TEXT, "between SIGTERM and SIGKILL"),
            own("login_shell", Form.FLAG, "start scripts from a login shell"),
            own("auto_join", Form.FLAG, "a host with no field gets one when it starts"),
            own("active_managers", Form.COUNT, "how many managers work at once"),
            own("max_reruns", Form.COUNT, "how often one job may be run again"),
            own("rerun_on_silence", Form.FLAG, "jobs can bear two copies, and run again after host_timeout"),
            own("fence", Form.TEXT, "a program that switches a lost host off"),
            own("prologue", Form.TEXT, "a program to run before each job"),
            own("epilogue", Form.TEXT, "a program to run after each job"),
            own("hook_timeout", Form.TEXT, "the limit for a prologue, an epilogue or the fence program"),
            own("staging_timeout", Form.TEXT, "the limit for a stage-in or a stage-out"),
            own("sendmail", Form.TEXT, "the program that takes mail about jobs"),
            own("allow_root", Form.FLAG, "root may run jobs on a shared spool"),
            own("max_processes", Form.COUNT, "per job on each host"),
            own("keep_history", Form.TEXT, "how long finished jobs are kept"),
            own("umask", Form.TEXT, "of qsub's jobs, in octal"),
            own("keep_failed", Form.TEXT, "how long a failed or deleted job can be submitted again"),
            own("max_queued", Form.COUNT, "unfinished jobs per user"),
            own("max_request_rate", Form.COUNT, "requests per user and second"),
            own("bandwidth", Form.TEXT, "a size per second between clusters"),
            own("ignore", Form.WORDS, "other sites' resources, which jobs may name to no effect"),
            own("qos", Form.WORDS, "the only ones that jobs may name"),
            fixed("scheduling", "True", "stop a queue with started = False"),
            fixed("query_other_jobs", "True", "everyone sees every job"),
            fixed("job_history_enable", "True", "finished jobs are kept"),
            fixed("resources_default.ncpus", "1", "a job that asks for none gets one processor"));

    private static final List<Attribute> LIMITS = List.of(
            pbs("Priority", "priority", Form.COUNT, "higher goes first"),
            own("fields", Form.FIELDS, "the only fields that jobs may use"),
            pbs("resources_max.ncpus", "max_processors", Form.COUNT, "per job"),
            pbs("resources_max.walltime", "max_walltime", Form.TEXT, "per job"),
            pbs("max_user_run", "max_running", Form.COUNT, "running jobs per user"),
            pbs("max_user_res.ncpus", "max_user_processors", Form.COUNT, "processors in use per user"),
            pbs("max_user_res.ngpus", "max_user_gpus", Form.COUNT, "GPUs in use per user"));

    private static final List<Attribute> QUEUE = withLimits(
            pbs("resources_default.walltime", "default_walltime", Form.TEXT, "for jobs that ask for none"),
            pbs("resources_default.pmem", "default_memory", Form.TEXT, "per processor, for jobs that ask for none"),
            pbs("acl_users", "users", Form.USERS, "who may submit, besides acl_groups"),
            pbs("acl_groups", "groups", Form.GROUPS, "who may submit, besides acl_users"),
            pbs("max_run", "max_total_running", Form.COUNT, "running jobs of all users, as [o:PBS_ALL=20]"),
            own("aliases", Form.WORDS, "other names for it"),
            own("enabled", Form.FLAG, "takes new jobs"),
            own("started", Form.FLAG, "lets its jobs start"),
            own("rerun_on_silence", Form.FLAG, "its jobs can bear two copies, and run again after host_timeout"),
            own("preempt", Form.TEXT, "how its jobs give way to those of higher queues", "requeue", "suspend"),
            own("grace", Form.TEXT, "how long a job has to end, when it gives way by being queued again"),
            fixed("queue_type", "Execution", "there are no routing queues"),
            fixed("acl_user_enable", "True", "unset acl_users to allow all"),
            fixed("acl_group_enable", "True", "unset acl_groups to allow all"),
            fixed("resources_default.ncpus", "1", "a job that asks for none gets one processor"),
            fixed("resources_default.nodect", "1", "a job that asks for none gets one chunk"),
            fixed("resources_default.nodes", "1", "a job that asks for none gets one chunk"));

    private static final List<Attribute> MODE = withLimits(
            new Attribute(
                    "policy",
                    "policy",
                    Form.TEXT,
                    "the order in which jobs start",
                    Stream.of(Policy.values())
                            .map(policy -> policy.name().toLowerCase(Locale.ROOT))
                            .toList()),
            own("closed", Form.FLAG, "no job starts"),
            own("overrun", Form.FLAG, "jobs may run on into a mode that would not admit them"),
            own("vacate", Form.FLAG, "jobs that it would not admit give way to it, if they can"));

    private static final Attribute FEATURES = own("features", Form.FEATURES, "labels that jobs may ask for");

    private static final List<Attribute> FIELD = List.of(
            own("host", Form.HOST, "where it is; by default, its name"),
            own("processors", Form.COUNT, "by default, all of the host's"),
            own("memory", Form.TEXT, "per processor"),
            own("gpus", Form.COUNT, "how many of the host's it has"),
            own("gpu_model", Form.TEXT, "the name that requests are matched to"),
            own("gpu_memory", Form.TEXT, "of each card, where it is not discovered"),
            own("gpu_slots", Form.COUNT, "jobs per GPU"),
            own("exclusive", Form.FLAG, "a job takes it whole"),
            own("class", Form.TEXT, "for components", "smp", "multicore", "vector", "workstation"),
            own("cluster", Form.TEXT, "for components"),
            own("speed", Form.NUMBER, "of one processor"),
            own("links", Form.TEXT, "ring, hypercube, mesh:4x4 or torus:4x4"),
            own("owners", Form.USERS, "who may drain its host and put it back, besides operators"),
            FEATURES);

    private static final List<Attribute> RESOURCE = List.of(
            own(TYPE, Form.TEXT, "counted in pieces, or in bytes", "long", "size"),
            own(FLAG, Form.TEXT, "q if the whole site counts it, nh if each field does", "q", "nh"));

    private static final List<Attribute> BUDGET = List.of(
            own("processor_hours", Form.NUMBER, "in each period"), own("gpu_hours", Form.NUMBER, "in each period"));

    private static final List<Attribute> NODE = List.of(
            own("state", Form.TEXT, "an offline node gets no new jobs", "offline", "free"),
            own("comment", Form.TEXT, "why it is offline"),
            FEATURES);

    private AttributeCatalog() {}

    /** Those that every site has, then those of its resources. */
    public static List<Attribute> of(Noun noun, Catalog catalog) {
        List<Attribute> common = switch (noun) {
            case SERVER -> SERVER;
            case QUEUE -> QUEUE;
            case MODE -> MODE;
            case FIELD -> FIELD;
            case BUDGET -> BUDGET;
            case NODE -> NODE;
            case RESOURCE -> RESOURCE;
            case JOB, RESERVATION, DAEMON, USER -> List.of();
        };
        Map<String, Attribute> byName = new LinkedHashMap<>();
        Stream.concat(
                        common.stream(),
                        ResourceWords.resources(catalog).stream()
                                .flatMap(resource -> ofResource(noun, resource, catalog)))
                .forEach(attribute -> byName.putIfAbsent(attribute.name(), attribute));
        return List.copyOf(byName.values());
    }

    private static Stream<Attribute> ofResource(Noun noun, String resource, Catalog catalog) {
        String name = ResourceWords.name(resource);
        Form form = catalog.isSize(resource) ? Form.TEXT : Form.COUNT;
        Optional<ResourceSpec> declared = catalog.resource(resource);
        Attribute perJob = pbs("resources_max." + name, "max_resources." + resource, form, "per job");
        Attribute perUser = pbs("max_user_res." + name, "max_user_resources." + resource, form, "in use per user");
        return switch (noun) {
            case SERVER ->
                declared.stream().map(_ -> pbs(AVAILABLE + name, "count", form, "how much the whole site has"));
            case FIELD, NODE ->
                declared.stream()
                        .filter(spec -> !spec.isSiteWide())
                        .map(_ -> pbs(AVAILABLE + name, "resources." + resource, form, "how much it has"));
            case MODE -> Stream.of(perJob, perUser);
            case QUEUE ->
                Stream.of(
                        perJob,
                        perUser,
                        pbs(
                                "max_run_res." + name,
                                "max_total_resources." + resource,
                                form,
                                "in use by all users, as [o:PBS_ALL=N]"));
            case BUDGET ->
                declared.isEmpty() && !resource.equals(Amounts.MEMORY)
                        ? Stream.empty()
                        : Stream.of(own(
                                "resource_hours." + resource,
                                Form.NUMBER,
                                (form == Form.TEXT ? "gigabyte-hours " : "") + "in each period"));
            default -> Stream.empty();
        };
    }

    public static Optional<Attribute> find(Noun noun, String typed, Catalog catalog) {
        String lower = typed.toLowerCase(Locale.ROOT);
        String word = switch (lower) {
            case "resources_default.mem" -> "default_memory";
            case "properties", "resources_available.feature", "resources_available.features" -> "features";
            // In PBS this counts everyone's jobs together, and the site file's key of that name does not.
            case "max_running" -> "max_total_running";
            // The key of all the server's amounts, which does not say of what.
            case "count" -> "";
            default -> noun == Noun.QUEUE ? lower.replace(AVAILABLE, "max_run_res.") : lower;
        };
        return of(noun, catalog).stream()
                .filter(each -> each.name().equalsIgnoreCase(word) || each.key().equals(word))
                .findFirst();
    }

    public static Attribute of(Noun noun, String typed, Catalog catalog) {
        return find(noun, typed, catalog)
                .orElseThrow(() -> CommandErrors.of(
                        "symq has no %s attribute '%s'; %s",
                        noun.word(), Names.brief(typed), advice(noun, typed, catalog)));
    }

    private static String advice(Noun noun, String typed, Catalog catalog) {
        String lower = typed.toLowerCase(Locale.ROOT);
        String resource = lower.substring(lower.indexOf('.') + 1);
        if (noun == Noun.MODE && lower.matches("max_running|max_total_.*")) {
            return "a mode limits each user, with max_user_run and max_user_res, and a queue can limit all together";
        }
        if (noun == Noun.RESOURCE && lower.matches("count|resources_available.*")) {
            return "say how much there is with: set server resources_available.NAME = N";
        }
        if ((noun == Noun.FIELD || noun == Noun.NODE)
                && lower.startsWith(AVAILABLE)
                && catalog.resource(resource).isPresent()) {
            return "the whole site counts %s, so set it on the server, or first: set resource %1$s flag = nh"
                    .formatted(resource);
        }
        if (noun == Noun.SERVER && typed.equalsIgnoreCase("managers")) {
            return "its operators have the rights of PBS's managers";
        }
        if ((noun == Noun.NODE || noun == Noun.FIELD) && lower.matches("resources_available.(ncpus|mem|ngpus)|np")) {
            return "a node's processors, memory and gpus are those of its fields: see 'help field'";
        }
        if (noun == Noun.SERVER && find(Noun.QUEUE, typed, catalog).isPresent()) {
            return "set it on each queue";
        }
        // Only a slip of a letter or two: resources_max.cput is not a misspelt resources_max.ncpus.
        int dot = typed.indexOf('.') + 1;
        List<String> names = of(noun, catalog).stream().map(Attribute::name).toList();
        return Spelling.nearest(typed, names)
                .filter(near -> dot == 0
                        || Spelling.nearest(typed.substring(dot), List.of(near.substring(near.indexOf('.') + 1)))
                                .isPresent())
                .map(near -> "did you mean " + near + "?")
                .or(() -> Optional.of(resource)
                        .filter(name -> lower.matches("(resources_(available|max)|max_.*|resource_hours)\\..*")
                                && SiteFile.canNameResource(name)
                                && catalog.resource(name).isEmpty())
                        .map(name -> "if it is one of the site's resources, first: create resource " + name))
                .orElse("'help " + noun.word() + "' lists those that it has");
    }

    private static List<Attribute> withLimits(Attribute... more) {
        return Stream.concat(LIMITS.stream(), Stream.of(more)).toList();
    }

    private static Attribute own(String key, Form form, String meaning, String... choices) {
        return new Attribute(key, key, form, meaning, form == Form.FLAG ? List.of("True", "False") : List.of(choices));
    }

    private static Attribute pbs(String name, String key, Form form, String meaning) {
        return new Attribute(name, key, form, meaning, List.of());
    }

    private static Attribute fixed(String name, String value, String reason) {
        return own(name, Form.FIXED, reason, value);
    }
}
