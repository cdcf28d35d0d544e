/* An installation, used as a stranger would use it. The build is staged with a DESTDIR and moved to
 * a folder with a space in its name, unless $WEFT_PREFIX names an installation to check instead. */
#include "tests/install/script.h"

/* Scripts find $prefix, $libdir and the installed `weft`, and nothing of the build. */
static void run_script(const char *script)
{
    g_autofree char *whole =
        g_strconcat("prefix=${WEFT_PREFIX:-$PWD/moved prefix}\n"
                    "libdir=$(dirname \"$(find \"$prefix\" -name libweft.so)\")\n"
                    "export PATH=$prefix/bin:$PATH PKG_CONFIG_PATH=$libdir/pkgconfig\n"
                    "unset LD_LIBRARY_PATH; set -x\n",
                    script, NULL);
    script_output(whole);
}

/* Meson logs an installation in the build folder, for `ninja uninstall`. A stand-in for that folder
 * keeps the user's own log as it is. */
static void install(void)
{
    script_output("mkdir -p build/meson-logs build/meson-private\n"
                  "ln -s \"$WEFT_BUILD\"/{cli,lib} build\n"
                  "cp \"$WEFT_BUILD\"/meson-private/*.dat build/meson-private\n"
                  "meson install -C build --no-rebuild --destdir \"$PWD/root\"\n"
                  "mv root\"$WEFT_CONFIGURED_PREFIX\" 'moved prefix'\n"
                  "rm -r build");
}

static void check_files(void)
{
    run_script("diff -r \"$WEFT_SOURCE/lib/include/weft\" \"$prefix/include/weft\"\n"
               "[ -z \"$(find \"$prefix\" -name '*.a' -o -name meson.build -o -xtype l)\" ]\n"
               "readelf -d \"$libdir/libweft.so.1\" | grep 'SONAME.*libweft.so.1]'\n"
               "cd \"$prefix/share\"\n"
               "diff -r \"$WEFT_SOURCE/docs\" weft/docs\n"
               "diff -r -x meson.build \"$WEFT_SOURCE/examples\" weft/examples\n"
               "[ \"$(bash -c '. bash-completion/completions/weft; complete -p weft')\" ]");
}

static void check_programs(void)
{
    run_script("cp -r \"$prefix/share/weft/examples\" .\n"
               "[ \"$(command -v weft)\" = \"$prefix/bin/weft\" ]\n"
               "weft build examples/two_tier.weft -o out\n"
               "[ -s out/report.json ]\n"
               "for program in \"$prefix\"/bin/*; do\n"
               "    [ -z \"$(ldd \"$program\" | grep 'not found')\" ]\n"
               "done");
}

/* pkg-config writes a space as make and eval expect it. Under /usr there is no run path. */
static void check_pkg_config(void)
{
    run_script("[ \"weft $(pkg-config --modversion weft)\" = \"$(weft --version)\" ]\n"
               "moved=(--define-variable=prefix=\"${prefix// /\\\\ }\")\n"
               "[ -z \"${WEFT_PREFIX-}\" ] || moved=()\n"
               "flags=$(pkg-config \"${moved[@]}\" --cflags --libs weft)\n"
               "if grep -x prefix=/usr \"$PKG_CONFIG_PATH/weft.pc\"; then\n"
               "    export LD_LIBRARY_PATH=$libdir\n"
               "fi\n"
               "eval \"$WEFT_CC examples/main_job.c $flags -o main_job\"\n"
               "ldd main_job | grep -F \"libweft.so.1 => $prefix\"\n"
               "./main_job 'torus(4, 4)' routes.csv torus.svg\n"
               "weft verify 'torus(4, 4)' routes.csv\n"
               "echo '#include <weft/weft.h>\n"
               "int main() { puts(weft_version()); }' >version.cc\n"
               "eval \"$WEFT_CC version.cc $flags -o version\"\n"
               "[ \"weft $(./version)\" = \"$(weft --version)\" ]");
}

/* The initialisers are macros, so each is also used. C++ has designators from C++20. */
static void check_headers(void)
{
    run_script("for header in \"$prefix\"/include/weft/*.h; do\n"
               "    name=$(basename \"$header\" .h)\n"
               "    echo \"#include <weft/$name.h>\" | tee \"alone_$name.c\" >\"alone_$name.cc\"\n"
               "done\n"
               "echo '#include <weft/weft.h>' | tee macros.c >macros.cc\n"
               "sed -n 's/^#define \\(WEFT_.*\\)_INIT .*/\\L\\1 \\1_value\\E = \\1_INIT;/p' \\\n"
               "    \"$prefix\"/include/weft/*.h | tee -a macros.c >>macros.cc\n"
               "grep weft_context macros.c\n"
               "strict=(-fsyntax-only -Wall -Werror -pedantic-errors -I\"$prefix/include\")\n"
               "$WEFT_CC -std=c99 \"${strict[@]}\" -Wextra alone_*.c macros.c\n"
               "$WEFT_CC -std=c11 \"${strict[@]}\" -Wextra alone_*.c macros.c\n"
               "c++ -std=c++11 \"${strict[@]}\" -Wextra alone_*.cc\n"
               "c++ -std=c++20 \"${strict[@]}\" macros.cc");
}

/* Whatever --help says is on the page. */
static void check_manual_page(void)
{
    run_script("groff -man -ww -Tutf8 -P-cbou -rLL=400n \"$prefix/share/man/man1/weft.1\" \\\n"
               "    2>warnings | tr -s ' \\n' ' ' >page\n"
               "cat warnings; [ ! -s warnings ]\n"
               "for command in $(weft --help | sed -n 's/^  \\([a-z]*\\)  *[A-Z].*/\\1/p'); do\n"
               "    weft \"$command\" --help | sed -n 's/^  *//p'\n"
               "done | tr -s ' ' | sort -u >lines\n"
               "grep -e --engine lines\n"
               "page=$(<page); set +x\n"
               "while read -r line; do\n"
               "    [[ $page == *\"$line\"* ]] || { echo \"not on the page: $line\"; exit 1; }\n"
               "done <lines");
}

/* The package loads the installed library, and an installed study runs on it. */
static void check_python(void)
{
    run_script("package=$(dirname \"$(find \"$prefix\" -name py.typed)\")\n"
               "[ \"$package/libweft.so.1\" -ef \"$libdir/libweft.so.1\" ]\n"
               "WEFT_PYTHONPATH=nowhere \"$WEFT_PYTHON\" \\\n"
               "    \"$prefix/share/weft/examples/studies/barrier.py\" study --small >printed\n"
               "[ \"$(sed -n 's/^Measuring with //p' printed)\" -ef \"$package\" ]\n"
               "grep recursive-doubling study/growth.csv");
}

static void test_installation(void)
{
    if (!g_getenv("WEFT_PREFIX"))
        install();
    check_files();
    check_programs();
    check_pkg_config();
    check_headers();
    check_manual_page();
    if (g_getenv("WEFT_PYTHON"))
        check_python();
}

int main(int count, char **words)
{
    test_init(&count, &words);
    g_test_add_func("/prefix/installation", test_installation);
    return g_test_run();
}
