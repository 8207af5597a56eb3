// A workload for measuring the gate: java Orders CHECKSUM_ROUNDS SORTS
// More rounds plant a regression in checksum(); fewer sorts make the program merely faster.
import java.util.*;
import java.util.concurrent.*;
import java.util.regex.Pattern;
import java.util.stream.*;

public class Orders {
    record Item(String name, int count, int cents) {}
    record Order(String customer, List<Item> items) {}

    static final String[] WORDS =
        "red green blue small large bolt nut washer spring gear lever valve".split(" ");
    static final Pattern ADDRESS = Pattern.compile("^(\\w+)@.*$"), SPACE = Pattern.compile("\\s+");
    static int rounds, sorts;

    static Order makeOrder(Random random) {
        List<Item> items = new ArrayList<>();
        for (int left = 1 + random.nextInt(5); left > 0; left--)
            items.add(new Item(WORDS[random.nextInt(5)] + " " + WORDS[5 + random.nextInt(7)],
                               1 + random.nextInt(9), random.nextInt(9999)));
        return new Order("user" + random.nextInt(500) + "@example.org", items);
    }

    static int price(Order order) {
        return order.items.stream().mapToInt(item -> item.count * item.cents).sum();
    }

    static String render(Order order) {
        return ADDRESS.matcher(order.customer).replaceAll("$1").toUpperCase() + "\n"
            + order.items.stream().map(item -> String.format("%-16s%d", item.name, item.cents))
                  .collect(Collectors.joining("\n"));
    }

    static int countWords(String text) {
        Map<String, Integer> counts = new HashMap<>();
        for (String word : SPACE.split(text))
            counts.merge(word, 1, Integer::sum);
        return counts.size();
    }

    static int checksum(byte[] bytes) {
        int sum = 0;
        for (int round = 0; round < rounds; round++)
            for (int i = 0; i < 1000; i++)
                sum = (sum ^ bytes[i]) * 16777619;
        return sum;
    }

    static int serve(int batch) {
        Random random = new Random(batch);
        List<Order> orders = Stream.generate(() -> makeOrder(random)).limit(300).toList();
        for (int i = 0; i < sorts; i++)
            new ArrayList<>(orders).sort(Comparator.comparingInt(Orders::price));
        String text = orders.stream().map(Orders::render).collect(Collectors.joining("\n"));
        return countWords(text) + checksum(text.getBytes());
    }

    public static void main(String[] args) throws Exception {
        rounds = Integer.parseInt(args[0]);
        sorts = Integer.parseInt(args[1]);
        ExecutorService pool = Executors.newFixedThreadPool(2);
        long total = 0;
        for (Future<Integer> result :
             IntStream.range(0, 1200).mapToObj(batch -> pool.submit(() -> serve(batch))).toList())
            total += result.get();
        pool.shutdown();
        System.out.println(total);
    }
}
