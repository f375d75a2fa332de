public class Urn {
    static final int COLOURS = 0;

    static String draw() {
        throw new UnsupportedOperationException("draw");
    }

    static double share(int part, int whole) {
        throw new UnsupportedOperationException("share");
    }
}
