package pumphouse.benchmarks.job;

import static pumphouse.benchmarks.job.Events.ascii;
import static pumphouse.benchmarks.job.Events.draw;

import java.nio.charset.StandardCharsets;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The auction site of Nexmark, at 10,000 events a second. Of every fifty, one is a new person, three are new auctions and
 * the rest are bids.
 *
 * <p>Sellers and bidders are among the last thousand people, and bids are for the last hundred auctions. Either may also
 * be one of the next ten, so a join must keep both its sides. Three times in four the person is the one who is popular at
 * the moment, and every other time so is the auction.
 */
final class AuctionEvents implements Events {
    private static final int EVENTS_PER_MILLI = 10;
    private static final int CYCLE = 50;
    private static final int AUCTIONS_PER_CYCLE = 3;
    private static final int ACTIVE_PEOPLE = 1_000;
    private static final int OPEN_AUCTIONS = 100;
    private static final int LEAD = 10;
    private static final int POPULAR_EVERY = 100;
    private static final int FIRST_ID = 1_000;
    private static final int CHANNELS = 10_000;

    /** Twice the time in which {@link #OPEN_AUCTIONS} open. */
    private static final int LONGEST_AUCTION_MILLIS = 2 * OPEN_AUCTIONS * CYCLE / AUCTIONS_PER_CYCLE / EVENTS_PER_MILLI;

    private static final byte[] PERSON = ascii("{\"kind\":0,\"id\":");
    private static final byte[] AUCTION = ascii("{\"kind\":1,\"id\":");
    private static final byte[] BID = ascii("{\"kind\":2,\"auction\":");
    private static final byte[] EMAIL = ascii(",\"email\":\"");
    private static final byte[] CARD = ascii("@example.com\",\"card\":\"4000 0000 ");
    private static final byte[] BLANK = ascii(" ");
    private static final byte[] QUOTE = ascii("\"");
    private static final byte[] ITEM = ascii(",\"item\":\"");
    private static final byte[] DESCRIPTION = ascii("\",\"description\":\"");
    private static final byte[] OPENING = ascii("\",\"opening\":");
    private static final byte[] RESERVE = ascii(",\"reserve\":");
    private static final byte[] EXPIRES = ascii(",\"expires\":");
    private static final byte[] SELLER = ascii(",\"seller\":");
    private static final byte[] CATEGORY = ascii(",\"category\":");
    private static final byte[] BIDDER = ascii(",\"bidder\":");
    private static final byte[] PRICE = ascii(",\"price\":");
    private static final byte[] MILLIS = ascii(",\"millis\":");
    private static final byte[] EXTRA = ascii(",\"extra\":\"");
    private static final byte[] END = ascii("\"}");

    private static final byte[][] NAMES = members("name", IntStream.range(0, 99).mapToObj(n -> "Member no. " + n));
    private static final byte[][] CITIES =
            members("city", Stream.of("Tucson", "Fresno", "Boise", "Salem", "Tacoma", "Casper", "Eugene", "Spokane"));
    private static final byte[][] STATES = members("state", Stream.of("AZ", "CA", "ID", "OR", "WA", "WY"));

    private static final byte[] LETTERS = randomLetters();

    /** From 100 to 100,000,000, in steps of one ratio. */
    private static final long[] PRICES = IntStream.rangeClosed(0, 600)
            .mapToLong(step -> Math.round(100 * StrictMath.pow(10, step / 100.0)))
            .toArray();

    private static final byte[][] LARGE_CHANNELS = Stream.of("Apple", "Google", "Facebook", "Baidu")
            .map(name -> channel(name, name.length(), ""))
            .toArray(byte[][]::new);

    /** Nine in ten have their number in their URL. */
    private static final byte[][] SMALL_CHANNELS = IntStream.range(0, CHANNELS)
            .mapToObj(n ->
                    channel("channel-" + n, n, n % 10 == 0 ? "" : "&channel_id=" + draw(n, 0, Integer.MAX_VALUE)))
            .toArray(byte[][]::new);

    @Override
    public void write(long index, Lap lap) {
        long cycle = index / CYCLE;
        int turn = (int) (index % CYCLE);
        long millis = START_MILLIS + index / EVENTS_PER_MILLI;
        // With the other values, the padding brings a person to about 200 bytes, an auction to 500 and a bid to 100
        // besides its channel and URL.
        int padding;
        if (turn == 0) {
            person(index, cycle, lap);
            padding = 130;
        } else if (turn <= AUCTIONS_PER_CYCLE) {
            auction(index, cycle * AUCTIONS_PER_CYCLE + turn - 1, millis, lap);
            padding = 390;
        } else {
            bid(index, lap);
            padding = 68;
        }
        lap.add(MILLIS, millis);
        addLetters(EXTRA, index, 1, padding * 4 / 5 + draw(index, 0, padding * 2 / 5), lap);
        lap.add(END);
    }

    private static void person(long index, long number, Lap lap) {
        lap.add(PERSON, FIRST_ID + number);
        lap.add(NAMES[draw(index, 2, NAMES.length)]);
        addLetters(EMAIL, index, 3, 7, lap);
        lap.add(CARD, 1_000 + draw(index, 4, 9_000));
        lap.add(BLANK, 1_000 + draw(index, 5, 9_000));
        lap.add(QUOTE);
        lap.add(CITIES[draw(index, 6, CITIES.length)]);
        lap.add(STATES[draw(index, 7, STATES.length)]);
    }

    private static void auction(long index, long number, long millis, Lap lap) {
        lap.add(AUCTION, FIRST_ID + number);
        addLetters(ITEM, index, 2, 3 + draw(index, 3, 17), lap);
        addLetters(DESCRIPTION, index, 4, 3 + draw(index, 5, 97), lap);
        long opening = price(index, 6);
        lap.add(OPENING, opening);
        lap.add(RESERVE, opening + price(index, 8));
        lap.add(EXPIRES, millis + 1 + draw(index, 10, LONGEST_AUCTION_MILLIS));
        lap.add(SELLER, recent(index, 11, index / CYCLE, ACTIVE_PEOPLE, 4));
        lap.add(CATEGORY, 10 + draw(index, 13, 5));
    }

    private static void bid(long index, Lap lap) {
        long cycle = index / CYCLE;
        lap.add(BID, recent(index, 2, (cycle + 1) * AUCTIONS_PER_CYCLE - 1, OPEN_AUCTIONS, 2));
        lap.add(BIDDER, recent(index, 4, cycle, ACTIVE_PEOPLE, 4));
        lap.add(PRICE, price(index, 6));
        byte[][] channels = draw(index, 8, 2) == 0 ? LARGE_CHANNELS : SMALL_CHANNELS;
        lap.add(channels[draw(index, 9, channels.length)]);
    }

    /** The id of the popular one, or once in {@code odds} that of any of the {@code active} newest. It draws twice. */
    private static long recent(long index, int purpose, long newest, int active, int odds) {
        if (draw(index, purpose, odds) > 0) {
            return FIRST_ID + newest - newest % POPULAR_EVERY;
        }
        int known = (int) Math.min(newest + 1, active);
        return FIRST_ID + newest + 1 - known + draw(index, purpose + 1, known + LEAD);
    }

    /** Every order of magnitude is as likely. It draws twice. */
    private static long price(long index, int purpose) {
        int step = draw(index, purpose, PRICES.length - 1);
        return PRICES[step] + draw(index, purpose + 1, (int) (PRICES[step + 1] - PRICES[step]));
    }

    private static void addLetters(byte[] before, long index, int purpose, int count, Lap lap) {
        lap.add(before);
        lap.addPart(LETTERS, draw(index, purpose, LETTERS.length - count), count);
    }

    private static byte[] channel(String name, int seed, String parameter) {
        String folders = IntStream.range(0, 3)
                .mapToObj(level -> new String(
                        LETTERS, draw(seed, 1 + level, LETTERS.length - 5), 3 + level, StandardCharsets.US_ASCII))
                .collect(Collectors.joining("/"));
        return ascii(",\"channel\":\"%s\",\"url\":\"https://www.example.com/%s/item.htm?query=1%s\""
                .formatted(name, folders, parameter));
    }

    private static byte[][] members(String key, Stream<String> values) {
        return values.map(value -> ascii(",\"" + key + "\":\"" + value + "\"")).toArray(byte[][]::new);
    }

    private static byte[] randomLetters() {
        byte[] letters = new byte[1 << 16];
        for (int place = 0; place < letters.length; place++) {
            letters[place] = (byte) ('a' + draw(place, 0, 26));
        }
        return letters;
    }
}
