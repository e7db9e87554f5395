package symq.app.sim;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.tools.ToolProvider;

/**
 * The product with some source text replaced, compiled apart, so that the real code needs no switch for its safeguards. One
 * copy holds every mutation, each behind a switch, since to load and warm up a copy costs more than to run its seeds.
 */
public final class Mutant implements AutoCloseable {
    /** The mutation in force. The mutant has its own copy of this class, and reads that one's. */
    public static volatile int chosen = -1;

    /**
     * @param file from the checkout's root, as {@code module:package/Class}
     * @param original a statement if it ends in a semicolon, and else an expression
     */
    record Edit(String file, String original, String replacement) {}

    private final URLClassLoader loader;

    Mutant(List<List<Edit>> mutations, Path scratch) throws IOException {
        String classPath = System.getProperty("java.class.path");
        var arguments = new ArrayList<>(List.of("-proc:none", "-cp", classPath, "-d", scratch.toString()));
        var copies = new LinkedHashSet<String>();
        for (int number = 0; number < mutations.size(); number++) {
            for (Edit edit : mutations.get(number)) {
                copies.add(copyWith(edit, number, scratch).toString());
            }
        }
        arguments.addAll(copies);
        assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, arguments.toArray(String[]::new)))
                .isZero();

        var urls = new ArrayList<>(List.of(scratch.toUri().toURL()));
        for (String entry : classPath.split(File.pathSeparator, -1)) {
            urls.add(Path.of(entry).toUri().toURL());
        }
        // Libraries come from the parent, where they are already compiled to machine code.
        loader = new URLClassLoader(urls.toArray(URL[]::new), new ClassLoader(Mutant.class.getClassLoader()) {
            @Override
            protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
                if (name.startsWith("symq.")) {
                    throw new ClassNotFoundException(name);
                }
                return super.loadClass(name, resolve);
            }
        });
    }

    private static Path copyWith(Edit edit, int number, Path scratch) throws IOException {
        Path source = Path.of(
                System.getProperty("symq.checkout"), edit.file().replace(":", "/src/main/java/symq/") + ".java");
        Path copy = scratch.resolve(source.getFileName());
        String text = Files.readString(Files.exists(copy) ? copy : source);
        // The formatter may break a line anywhere.
        String anySpacing = Stream.of(edit.original().split(" +|(?=\\.)|(?<=\\()", -1))
                .map(Pattern::quote)
                .collect(Collectors.joining("\\s*"));
        assertThat(text).as("the safeguard in %s", source).containsPattern(anySpacing);
        String isChosen = Mutant.class.getName() + ".chosen == " + number;
        String switched = edit.original().endsWith(";")
                ? "if (%s) { %s } else { %s }".formatted(isChosen, edit.replacement(), edit.original())
                : "(%s ? %s : %s)".formatted(isChosen, edit.replacement(), edit.original());
        return Files.writeString(copy, text.replaceAll(anySpacing, Matcher.quoteReplacement(switched)));
    }

    /** What the simulation has to say about this seed under one of the mutations, if anything. */
    Optional<String> failureOf(int mutation, long seed, List<? extends Enum<?>> focus) {
        try {
            loader.loadClass(Mutant.class.getName()).getField("chosen").setInt(null, mutation);
            loader.loadClass(Simulation.class.getName())
                    .getMethod("run", long.class, List.class)
                    .invoke(null, seed, focus.stream().map(Enum::name).toList());
            return Optional.empty();
        } catch (InvocationTargetException thrown) {
            assertThat(thrown.getCause()).isInstanceOf(AssertionError.class);
            return Optional.of(thrown.getCause().getMessage());
        } catch (ReflectiveOperationException missing) {
            throw new LinkageError("no simulation in the mutant", missing);
        }
    }

    @Override
    public void close() throws IOException {
        loader.close();
    }
}
