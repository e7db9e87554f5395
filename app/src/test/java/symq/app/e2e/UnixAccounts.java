package symq.app.e2e;

/** Real Unix accounts for a shared spool, which are made for one test and removed after it. */
record UnixAccounts(Lab lab) {
    /** Also gives the lab a copy of symq that they can run, since the checkout may be in a private home. */
    void make(String shell, String... users) {
        lab.need("[ $(id -u) = 0 ] && command -v useradd setpriv", "needs root, to make accounts");
        for (String user : users) {
            lab.ok("useradd -l -m -s %s -K UMASK=077 -d %s/%s %3$s".formatted(shell, lab.root(), user));
            lab.finallyRun("userdel -f " + user);
        }
        lab.ok("cp -a '%s' ../symq; chmod -R a+rX ../symq".formatted(Lab.INSTALLATION));
        lab.environment.put("PATH", lab.root() + "/symq/bin:/usr/sbin:/usr/bin:/sbin:/bin");
    }

    /** Runs the script as that user, in their home. */
    Lab.Result as(String user, String script) {
        return lab.sh("cd ~%s && HOME=$PWD setpriv --reuid %1$s --regid %1$s --init-groups bash <<'END'\n%s\nEND"
                .formatted(user, script));
    }
}
