package symq.handler.hardware;

import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** All the cards that a machine's driver lists, offered or not, from which CUDA's numbers for them follow. Pure. */
public record GpuOrder(List<Card> cards) {
    public static final GpuOrder UNKNOWN = new GpuOrder(List.of());

    /**
     * @param number as {@code nvidia-smi} has it. A lost card is not listed, and its number is skipped
     * @param bus its address, whose text sorts as the bus does
     * @param split whether it is in MIG mode
     */
    public record Card(String uuid, int number, String bus, boolean sound, boolean split) {}

    /**
     * The number that CUDA, when told to go by the bus, and NVML both give a card. Empty where that is not certain: drivers
     * differ in whether they count a failed card, and in what they make of numbers beside a card in MIG mode.
     *
     * @param open the only cards that the process can open; null if it can open all
     */
    public OptionalInt numberOf(String uuid, @Nullable Collection<String> open) {
        List<Card> seen = cards.stream()
                .filter(card -> open == null || open.contains(card.uuid()))
                .sorted(Comparator.comparing(Card::bus))
                .toList();
        int place = seen.stream().map(Card::uuid).toList().indexOf(uuid);
        if (place < 0 || seen.stream().anyMatch(Card::split) || (open != null && seen.size() < open.size())) {
            return OptionalInt.empty();
        }
        int own = seen.get(place).number();
        long byDriver = open == null
                ? own
                : seen.stream().filter(card -> card.number() < own).count();
        return byDriver == place && seen.subList(0, place).stream().allMatch(Card::sound)
                ? OptionalInt.of(place)
                : OptionalInt.empty();
    }
}
