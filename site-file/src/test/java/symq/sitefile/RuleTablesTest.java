package symq.sitefile;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static symq.sitefile.SiteFiles.parse;
import static symq.sitefile.SiteFiles.printedAndRead;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import symq.model.User;
import symq.model.resource.Amounts;
import symq.model.resource.Caps;
import symq.model.site.Budget;
import symq.model.site.CalendarRule;
import symq.model.site.JobLimits;
import symq.model.site.Mode;
import symq.model.site.Policy;
import symq.model.site.QueueSpec;
import symq.model.site.RunLimits;
import symq.model.site.Site;

class RuleTablesTest {
    private static final String EVERY_KEY = """
            timezone = "+05:30"
            [[field]]
            name = "a"
            [queue.q]
            priority = -3
            users = ["ann"]
            groups = ["domain users"]
            max_running = 1
            max_user_processors = 2
            max_user_gpus = 0
            [groups]
            "first year" = ["ivan", "olga"]
            [mode."day.time"]
            policy = "Easy"
            priority = 9
            fields = ["a"]
            closed = true
            overrun = true
            max_processors = 4
            max_walltime = "30m"
            max_running = 5
            max_user_processors = 6
            max_user_gpus = 7
            [mode.night]
            [[calendar]]
            mode = "day.time"
            cron = "* 10-11 * * tue,thu"
            days = "Mon - Fri"
            hours = "09:00-18:00"
            dates = ["12-01..02-01"]
            except = [2027-01-05]
            users = ["ivan"]
            groups = ["first year"]
            [[calendar]]
            mode = "default"
            [[budget]]
            project = "fusion"
            processor_hours = 200
            gpu_hours = 0.0005
            per = "week"
            """;

    @Test
    void readsEveryKeyAndPrintsItBack() {
        Site site = parse(EVERY_KEY);

        assertThat(site.queues()).containsExactly(QueueSpec.unlimited("q").with(it -> {
            it.priority = -3;
            it.access = new QueueSpec.Access(List.of("ann"), List.of("domain users"));
            it.perUser = new RunLimits(1, new Caps(Map.of(Amounts.PROCESSORS, 2L, Amounts.GPUS, 0L)));
        }));
        assertThat(site.groupsOf(new User(7, "olga", List.of("users")))).containsExactly("users", "first year");
        assertThat(site.modes().getFirst())
                .isEqualTo(new Mode(
                        "day.time",
                        Policy.EASY,
                        9,
                        List.of("a"),
                        true,
                        true,
                        new JobLimits(new Caps(Map.of(Amounts.PROCESSORS, 4L)), Duration.ofMinutes(30)),
                        new RunLimits(5, new Caps(Map.of(Amounts.PROCESSORS, 6L, Amounts.GPUS, 7L))),
                        false));
        assertThat(site.calendar().getFirst())
                .isEqualTo(new CalendarRule(
                        "day.time",
                        "* 10-11 * * tue,thu",
                        "Mon - Fri",
                        "09:00-18:00",
                        List.of("12-01..02-01"),
                        List.of("2027-01-05"),
                        List.of("ivan"),
                        List.of("first year")));
        assertThat(site.budgets())
                .containsExactly(new Budget(
                        new Budget.Account(Budget.Kind.PROJECT, "fusion", Budget.Period.WEEK),
                        Map.of(Amounts.PROCESSORS, 200.0, Amounts.GPUS, 0.0005)));
        assertThat(printedAndRead(site)).isEqualTo(site);
    }

    /** A slash between spaces stands for a line end, and RULE for two lines that open a rule. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            [mode.day] / [[calendar]] / mode="dya" | 3 | did you mean day?
            [[calendar]] / days="mon" | 1 | names no mode
            RULE / days="mon-fry" | 3 | unknown day "fry"
            RULE / days="1-5" | 3 | unknown day "1"
            RULE / hours="09:00-25:00" | 3 | hours cannot be
            RULE / hours="09:00-09:00" | 3 | never match
            RULE / dates=["02-30"] | 3 | there is no date
            RULE / dates=[] | 3 | dates is empty
            RULE / except=["2027-02-01..2027-01-01"] | 3 | ends before it begins
            RULE / cron="* * 30 2 *" | 3 | never match
            RULE / days="sat" / dates=["2027-01-04"] | 2 | never match
            RULE / cron="* 10 * * *" / hours="11:00-12:00" | 2 | never match
            RULE / except=["01-01..12-31"] | 2 | never match
            [mode.m] / policy="lifo" | 2 | one of "fifo", "easy", "fair"
            [mode.m] / fields=["a"] | 2 | unknown field
            [queue.q] / users=[] | 2 | users is empty
            [groups] / g=["ann, bob"] | 2 | not a user name
            [[budget]] / user="a" / gpu_hours=1 | 1 | no period
            [[budget]] / user="a" / per="day" | 1 | limits nothing
            [[budget]] / user="a" / group="b" / gpu_hours=1 / per="day" | 1 | one user, group or project
            [[budget]] / user="a" / gpu_hours=-1 / per="day" | 3 | gpu_hours cannot be -1
            """)
    void refusalsNameTheLineAndTheCause(String text, int line, String cause) {
        assertThatThrownBy(() -> parse(
                        text.replace("RULE", "[[calendar]] / mode='default'").replace(" / ", "\n")))
                .isInstanceOf(SiteFileException.class)
                .hasMessageStartingWith("site.toml:" + line + ": ")
                .hasMessageContaining(cause)
                .hasMessageNotContaining("\n");
    }

    @Property(seed = "1", tries = 300)
    void aDamagedFileIsRefusedByLineOrReadsAsItPrints(@ForAll long seed) {
        var random = new SplittableRandom(seed);
        char[] text = EVERY_KEY.toCharArray();
        text[random.nextInt(text.length)] = text[random.nextInt(text.length)];
        try {
            Site site = parse(new String(text));
            assertThat(printedAndRead(site)).isEqualTo(site);
        } catch (SiteFileException refusal) {
            assertThat(refusal.getMessage().lines().limit(20)).allMatch(line -> line.matches("site.toml:\\d+: .+; .+"));
        }
    }
}
