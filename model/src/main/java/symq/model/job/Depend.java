package symq.model.job;

import java.util.List;

/**
 * What {@code -W depend} said.
 *
 * @param awaited from {@code on:count}: how many later jobs will name this one with a {@code before} type
 */
public record Depend(List<Dependency> on, int awaited) {}
