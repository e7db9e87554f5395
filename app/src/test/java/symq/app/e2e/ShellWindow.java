package symq.app.e2e;

/** A terminal of 100 by 40 with a shell in it, whose prompt is {@code here>}. */
record ShellWindow(Tmux tmux) {
    static ShellWindow open(Lab lab) {
        var tmux = new Tmux(lab);
        tmux.open(100, 40, "env 'PS1=here>' bash --norc --noprofile");
        tmux.awaitText("here>");
        return new ShellWindow(tmux);
    }

    void enter(String line) {
        tmux.keys("-l -- '" + line.replace("'", "'\\''") + "\r'");
    }

    /** A dot matches the end of a row too. */
    void await(String regex) {
        tmux.awaitMatch("(?s)" + regex);
    }
}
