package symq.cli.slurm.accounting;

import java.util.Locale;
import symq.cli.Caller;
import symq.cli.command.Arguments;
import symq.cli.slurm.command.SlurmSyntax;
import symq.cli.slurm.view.Memory;
import symq.model.text.Names;

/** Prints sizes as {@code --units} and {@code --noconvert} say. */
sealed interface Units {
    String LETTERS = "KMGTP";

    /** Of memory that was asked for or given, which Slurm counts in megabytes. */
    String requested(long bytes);

    /** Of memory that was used, which Slurm counts in bytes and measures in kilobytes. */
    String measured(long bytes);

    static Units of(Caller caller, Arguments arguments) {
        String unit = arguments.value("--units").orElse(null);
        if (unit == null) {
            return arguments.has("--noconvert") ? new Unconverted() : new Fitting();
        }
        int place = unit.isEmpty() ? -1 : LETTERS.indexOf(Character.toUpperCase(unit.charAt(0)));
        if (place < 0) {
            SlurmSyntax.error(
                    caller, "Invalid unit type '%s'. Possible options are '%s'".formatted(Names.brief(unit), LETTERS));
            throw Fatal.of("Invalid unit type");
        }
        return new Fixed(place);
    }

    /** The largest unit that loses nothing. */
    record Fitting() implements Units {
        @Override
        public String requested(long bytes) {
            return Memory.text(bytes);
        }

        @Override
        public String measured(long bytes) {
            long kilobytes = kilobytes(bytes);
            if (kilobytes % 1024 == 0) {
                return Memory.text(kilobytes << 10);
            }
            return kilobytes > 1024 && kilobytes % 512 == 0 ? kilobytes / 1024 + ".50M" : kilobytes + "K";
        }
    }

    record Unconverted() implements Units {
        @Override
        public String requested(long bytes) {
            return Memory.inMegabytes(bytes);
        }

        @Override
        public String measured(long bytes) {
            return Long.toString(kilobytes(bytes) << 10);
        }
    }

    /** @param place of the unit in {@link #LETTERS} */
    record Fixed(int place) implements Units {
        @Override
        public String requested(long bytes) {
            return measured(Memory.megabytes(bytes) << 20);
        }

        @Override
        public String measured(long bytes) {
            long kilobytes = kilobytes(bytes);
            long unit = 1L << (10 * place);
            if (kilobytes == 0) {
                return "0";
            }
            String amount = kilobytes % unit == 0
                    ? Long.toString(kilobytes / unit)
                    : String.format(Locale.ROOT, "%.2f", (double) kilobytes / unit);
            return amount + LETTERS.charAt(place);
        }
    }

    private static long kilobytes(long bytes) {
        return Math.ceilDiv(bytes, 1024);
    }
}
