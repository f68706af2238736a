#include "tests/unit/check.h"
#include "user/process/masking.h"

/* Both in a shell's quoting. */
static const struct {
    const char *command, *kept; /* NULL if all is */
} commands[] = {
    /* The program, the class path and the JVM's flags. */
    {.command = "'/opt/my jdk/bin/java' -cp 'a b/c.jar:lib/*:/ci/job@2' org.x9.LSTMTrain2$Run"},
    {.command = "java -p mods --add-opens java.base/java.nio=ALL-UNNAMED -m app/app.Main"},
    {.command =
         "java -Xmx2g -Xss512k -Xint -ea -XX:+UseG1GC -XX:UseAVX=2 -XX:MaxRAMPercentage=75.0 A"},
    {.command = "java -Xlog:gc*:file=/tmp/gc.log -XX:CompileCommand=exclude,a.B::f -verbose:gc A"},
    {.command = "java -jar /srv/token-service-1.2.jar train 10"},
    {.command = "java @/etc/app/options app.TrainNet"},
    {.command = "env OMP_NUM_THREADS=1 timeout 10m /usr/bin/java -cp . app.Main"},
    {.command = "nice ./bin/train.sh"},
    {.command = "spark-submit --master local[2] --class com.acme.Job2 --conf "
                "spark.executor.cores=4 j.jar"},
    {.command = "mvn -B -q -pl core -Pnative -DskipTests -Dtest=NetTest#fits clean test"},
    {.command = "mvn '-Dtest=*NetTest,app.Gate*' -Dexec.mainClass=app.Train2 -Ddtype=bfloat16"},
    /* What steers numerics; names, numbers and words. */
    {.command = "mvn -Dnd4j.version=1.0.0-M1.1 -Dorg.bytedeco.openblas.load=mkl_rt "
                "-Djava.library.path=/a:/b"},
    {.command =
         "run --lr 1e-3 --l2=0.05 -epochs 3 --shift -2 --shape 28x28 --seed 1234567890123 -- ''"},
    {.command = "run --updater Adam --type float16 --mode=FAST --mapping dense lr=.5 "
                "-Dlog4j2.useSSL=true"},

    /* Values of no known shape, whatever their names. */
    {"run '{\"password\":\"abc\"}'", "run ***"},
    {"run -H 'Authorization: Bearer abc'", "run -H ***"},
    {"run jdbc:oracle:thin:u/abc@db --url=https://u:a/b@host/x.jar", "run *** --url=***"},
    {"run 'jdbc:x://db?user=u&password=abc' -u me:abc", "run *** -u ***"},
    {"run -Dx=hunter2 hunter2 AKIAIOSFODNN7EXAMPLE aBcDeFgH", "run -Dx=*** *** *** ***"},
    {"run 'correct horse' correcthorsebattery 12345678901234567890", "run *** *** ***"},
    {"run dXNlcjpwdw== YWJjZGU= abcd== aB3=xY9 -x8Kd0aQz --Zq7Lm2Xw",
     "run *** *** *** *** *** ***"},
    {"run /hooks/T0/B0/x9 s.Xy12 caf\xe9 'a\nb'", "run *** *** *** ***"},
    {"java -cp https://u:abc@host/a.jar -Dorg.nd4j.x=u:abc@h A", "java -cp *** -Dorg.nd4j.x=*** A"},
    {"java A tok3n", "java A ***"},
    {"java -jar a.jar tok3n", "java -jar a.jar ***"},
    {"java --module=a tok3n", "java --module=a ***"},
    {"java @options tok3n", "java @options ***"},
    {"run --language java tok3n", "run --language java ***"},
    {"'java -Dx=tok3n A'", "***"},
    {"run --test tok3n test=tok3n --dtype tok3n", "run --test *** test=*** --dtype ***"},
    {"run --class aB3xY9Qq '-Dtest=Bearer abc'", "run --class *** -Dtest=***"},
    {"sh -c 'java -Dn=3;echo tok3n'", "sh -c 'java -Dn=*** ***'"},

    /* Even numbers and words, after a secret-like name. */
    {"java -Ddb.pass=abc -DdbPw=abc -Dcard.pin=1234 -Dorg.nd4j.key=abc -Duse.auth A",
     "java -Ddb.pass=*** -DdbPw=*** -Dcard.pin=*** -Dorg.nd4j.key=*** -Duse.auth A"},
    {"java -Dpin=1234 -DOTP=1234 A", "java -Dpin=*** -DOTP=*** A"},
    {"java '-Dnd4j.a=Authorization: abc' '-Dnd4j.b=Bearer abc' A",
     "java -Dnd4j.a=*** -Dnd4j.b=*** A"},
    {"run --api-token abc --epochs 3", "run --api-token *** --epochs 3"},
    {"run --password -abc --no-auth --lr 1", "run --password *** --no-auth --lr 1"},
    {"mvn -P abc test -Dn=3 verify", "mvn -P *** *** -Dn=3 verify"},
    {"run Authorization: Bearer abc", "run *** *** ***"},
    {"run -Dpassword abc --jar jdbc:oracle:thin:u/abc@db", "run -Dpassword *** --jar ***"},
    {"run password = abc", "run password *** ***"},
    {"run --secret a.jar", "run --secret ***"},
    {"run -pabc -password abc", "run -p*** -password ***"},
    {"java A -p abc", "java A -p ***"},
    {"env PGPASSWORD=abc run", "env PGPASSWORD=*** run"},

    /* Agents, commands and lists of options inside a word. */
    {"java -javaagent:/a/b.jar=abc -javaagent:c.jar -agentlib:jdwp=u=http://x -Xrunx:abc A",
     "java -javaagent:/a/b.jar=*** -javaagent:c.jar -agentlib:jdwp=*** -Xrunx:*** A"},
    {"java '-XX:OnError=notify abc' -XX:OnOutOfMemoryError=abc -XX:Flags=a=1,key=abc A",
     "java -XX:OnError=*** -XX:OnOutOfMemoryError=*** -XX:Flags=*** A"},
    {"env 'JAVA_TOOL_OPTIONS=-Xmx1g -Dx=\"a b\"' mvn '-DargLine=-ea -Dkey=abc'",
     "env 'JAVA_TOOL_OPTIONS=-Xmx1g -Dx=***' mvn '-DargLine=-ea -Dkey=***'"},
    {"bash -ec 'TOKEN=abc java -Dn=3 App && run --password \"a b\"'",
     "bash -ec 'TOKEN=*** java -Dn=3 App && run --password ***'"},
    {"sh -c 'run \"abc'", "sh -c ***"},
    {"run -c 'abc def'", "run -c ***"},
    {"env A_OPTS=A_OPTS=A_OPTS=A_OPTS=abc", "env A_OPTS=A_OPTS=A_OPTS=***"},
};

static GStrv split(const char *command)
{
    GStrv words;
    assert_true(g_shell_parse_argv(command, NULL, &words, NULL));
    return words;
}

TEST(a_command_keeps_only_what_is_known_to_be_harmless)
{
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        g_auto(GStrv) words = split(commands[i].command);
        g_auto(GStrv) masked = masking_command(words);
        g_auto(GStrv) kept = split(commands[i].kept ?: commands[i].command);
        g_autofree char *expected = g_strjoinv(" | ", kept);
        assert_text(g_strjoinv(" | ", masked), expected);
    }
}

TEST(random_tokens_are_masked_under_any_name)
{
    static const char alphabet[] = G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "-_/+=";
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int i = 0; i < 500; i++) {
        char token[25] = {0};
        for (size_t at = 0; at < sizeof token - 1; at++)
            token[at] = alphabet[g_rand_int_range(random, 0, sizeof alphabet - 1)];
        g_autofree char *property = g_strconcat("-Dx=", token, NULL);
        g_auto(GStrv) masked = masking_command((char *[]){"run", property, "--x", token, NULL});
        assert_string_equal(masked[1], "-Dx=***");
        /* Its first few characters can look like the name of an option. */
        assert_true(g_str_has_suffix(masked[3], "***"));
        assert_in_range(strlen(masked[3]), strlen("***"), strlen("abcdef=***"));
    }
}

TEST(a_long_class_path_is_kept_and_a_long_secret_is_not)
{
    g_autoptr(GString) path = g_string_new(NULL);
    while (path->len < 120000)
        g_string_append(path, "/home/me/.m2/repository/a-1.0.jar:");
    g_auto(GStrv) masked = masking_command((char *[]){"java", "-cp", path->str, "A", path->str, 0});
    assert_string_equal(masked[2], path->str);
    assert_string_equal(masked[4], "***");
}

TEST(a_variable_keeps_a_setting_but_no_secret)
{
    static const char *const variables[][3] = {
        {"OMP_WAIT_POLICY", "passive", "passive"},
        {"OMP_PLACES", "{0,1},{2:2}", "{0,1},{2:2}"},
        {"GOMP_SPINCOUNT", "10k", "10k"},
        {"KMP_AFFINITY", "granularity=fine,compact", "granularity=fine,compact"},
        {"MKL_LICENSE_KEY", "abc", "***"},
        {"MKL_MIRROR", "https://u:abc@host", "***"},
        {"OMP_TOOL", "token=abc", "***"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(variables); i++)
        assert_string_equal(masking_variable(variables[i][0], variables[i][1]), variables[i][2]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_command_keeps_only_what_is_known_to_be_harmless),
        cmocka_unit_test(random_tokens_are_masked_under_any_name),
        cmocka_unit_test(a_long_class_path_is_kept_and_a_long_secret_is_not),
        cmocka_unit_test(a_variable_keeps_a_setting_but_no_secret),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
