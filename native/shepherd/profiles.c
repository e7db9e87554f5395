/*
 * Puts back what a shell's profiles may not change. It comes from a file, so it never shows in ps. The spec has
 *
 *   env         the variables
 *   bin         what opens PATH; any other directories that the profiles have put there follow
 *   directory   if the job named one
 *   umask       likewise
 *   input_file  likewise
 */
#include "output.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define NAME_LETTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz_0123456789"

static int complain(const char *verb, const char *subject) {
    int error = errno;
    fprintf(stderr, "symq: cannot %s %s: %s\n", verb, subject, strerror(error));
    return error == ENOENT ? 127 : 126;
}

static bool has_entry(const char *path, const char *entry) {
    for (size_t length;; path += length + 1) {
        length = strcspn(path, ":");
        if (length == strlen(entry) && strncmp(path, entry, length) == 0) return true;
        if (!path[length]) return false;
    }
}

/* As PATH=VALUE. */
static char *merged_path(const struct spec *spec) {
    const char *front = spec_text(spec, "bin"), *now = getenv("PATH");
    char *rest = now && *now ? strdup(now) : NULL;
    char *merged = malloc(sizeof "PATH=:" + strlen(front) + (rest ? strlen(rest) : 0));
    if (!merged) abort();
    char *end = stpcpy(stpcpy(merged, "PATH="), front);
    for (char *entry; (entry = strsep(&rest, ":"));)
        if (!has_entry(front, entry)) end = stpcpy(stpcpy(end, ":"), entry);
    return merged;
}

/* NULL if the profiles have stayed there, or were free to leave. */
static const char *directory_left(const struct spec *spec) {
    const char *directory = spec_text(spec, "directory");
    struct stat here, there;
    bool stayed = directory && stat(".", &here) == 0 && stat(directory, &there) == 0 && same_file(&here, &there);
    return stayed ? NULL : directory;
}

/* The login shell turns into this, and this into the program that "arg" names. */
static int become_program(const struct spec *spec) {
    for (char **variable = spec_list(spec, "env"); *variable; variable++) putenv(*variable);
    putenv(merged_path(spec));
    if (spec_text(spec, "umask")) umask(spec_number(spec, "umask"));
    const char *directory = directory_left(spec);
    if (directory && (chdir(directory) != 0 || setenv("PWD", directory, 1) != 0)) return complain("enter", directory);

    const char *input = spec_text(spec, "input_file");
    close(STDIN_FILENO);
    if (open(input ? input : "/dev/null", O_RDONLY | O_NOCTTY) < 0 && input) return complain("read", input);
    char **arguments = spec_list(spec, "arg");
    execvp(arguments[0], arguments);
    return complain("run", arguments[0]);
}

/* In csh, single quotes protect neither "!" nor a line's end. */
static void put_word(FILE *commands, bool csh, const char *word) {
    fputc('\'', commands);
    for (; *word; word++) {
        if (strchr("'\\!", *word)) fprintf(commands, "'\\%c'", *word);
        else if (csh && *word == '\n') fputs("\\\n", commands);
        else fputc(*word, commands);
    }
    fputc('\'', commands);
}

static void put_assignment(FILE *commands, bool csh, const char *name, const char *value) {
    fprintf(commands, csh ? "setenv %s " : "export %s=", name);
    put_word(commands, csh, value);
}

static void put_back(FILE *commands, bool csh, char *variable) {
    char *value = variable + strspn(variable, NAME_LETTERS);
    if (*value != '=' || *variable <= '9') return; /* No profile can name it. */
    *value++ = 0;
    const char *now = getenv(variable);
    if (now && strcmp(now, value) == 0) return;
    if (!csh) {
        /* Tried in a subshell first, since setting one that is read-only would end the script. */
        fputs("if (", commands);
        put_assignment(commands, csh, variable, value);
        fputs("); then ", commands);
    }
    put_assignment(commands, csh, variable, value);
    fputs(csh ? "\n" : "; fi\n", commands);
}

/*
 * For a shell that goes on after its profiles, and so must undo them itself. The spec also has
 *
 *   commands  the file to write, which the shell then reads
 *   csh       present if that is their language
 *   script    if it runs one, the copy that it has open, which opens with the call of this
 *   original  the script as submitted, which takes that name, so that "qsub $0" works
 */
static int write_commands(const struct spec *spec) {
    const char *path = spec_text(spec, "commands"), *script = spec_text(spec, "script");
    const char *directory = directory_left(spec);
    bool csh = spec_text(spec, "csh");
    umask(077);
    FILE *commands = fopen(path, "w");
    if (!commands) return complain("write", path);

    for (char **variable = spec_list(spec, "env"); *variable; variable++) put_back(commands, csh, *variable);
    put_back(commands, csh, merged_path(spec));
    if (spec_text(spec, "umask")) fprintf(commands, "umask %03llo\n", spec_number(spec, "umask"));
    if (directory) {
        fputs("cd ", commands);
        put_word(commands, csh, directory);
        fputc('\n', commands);
    }
    if (ferror(commands) || fclose(commands) != 0) return complain("write", path);
    return !script || rename(spec_text(spec, "original"), script) == 0 ? 0 : complain("write", script);
}

_Noreturn void resume_after_login(const char *spec_path) {
    struct spec spec;
    if (!spec_read(spec_path, &spec)) exit(complain("read", spec_path));
    unlink(spec_path); /* It tells the shepherd that the profiles let the script begin. */
    exit(spec_text(&spec, "commands") ? write_commands(&spec) : become_program(&spec));
}
