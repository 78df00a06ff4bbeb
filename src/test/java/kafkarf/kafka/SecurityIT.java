package kafkarf.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import kafkarf.cli.Main;
import kafkarf.lab.ChildProcess;
import kafkarf.lab.CommandResult;
import kafkarf.lab.Jvm;
import kafkarf.lab.LocalCluster;
import kafkarf.lab.Slow;
import kafkarf.lab.TestFiles;
import kafkarf.lab.Tool;
import kafkarf.lab.Topics;
import kafkarf.lab.Wait;
import org.apache.kafka.clients.admin.ScramCredentialInfo;
import org.apache.kafka.clients.admin.ScramMechanism;
import org.apache.kafka.clients.admin.UserScramCredentialUpsertion;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.Timeout;

/** SASL_SSL with SCRAM and an authorizer. The ACLs come from the table in docs/security.md. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@Timeout(value = 5, unit = TimeUnit.MINUTES)
@Slow
class SecurityIT {
  private static final String PASSWORD = "correct-horse-battery";
  private static final String STORE_PASSWORD = "staple-in-the-store";

  private static final String OAUTH_MODULE =
      "org.apache.kafka.common.security.oauthbearer.OAuthBearerLoginModule";
  private final Path folder = TestFiles.temporaryFolder();
  private final Path keys = folder.resolve("keys.p12");
  private LocalCluster cluster;
  private Topics topics;
  private TokenEndpoint oauth;

  /** The grants, such as "Cluster Alter", that the docs list for a command. */
  private static List<String> documented(String command) {
    return TestFiles.read(Path.of("docs/security.md"))
        .lines()
        .filter(
            line -> line.matches("\\| (Cluster|Topic) \\|.*") && line.contains("`" + command + "`"))
        .map(line -> line.split(" ", -1)[1] + " " + line.split(" ", -1)[3])
        .toList();
  }

  @BeforeAll
  void start() throws Exception {
    oauth = new TokenEndpoint();
    CommandResult.of(
            new ProcessBuilder(
                Tool.words(
                    "%s -genkeypair -keyalg EC -dname CN=localhost -ext san=ip:127.0.0.1 -storepass"
                        + " "
                        + STORE_PASSWORD
                        + " -keystore %s",
                    Path.of(System.getProperty("java.home"), "bin", "keytool"),
                    keys)))
        .expect(0);
    cluster =
        new LocalCluster(
            new LocalCluster.Spec(
                List.of("a", "b"),
                Jvm.OWN_CLASS_PATH,
                false,
                withOAuth(
                    Map.of(
                        "connections.max.reauth.ms",
                        "2000",
                        "listeners",
                        ",SASL_SSL://127.0.0.1:{port}",
                        "authorizer.class.name",
                        "org.apache.kafka.metadata.authorizer.StandardAuthorizer",
                        "super.users",
                        "User:ANONYMOUS",
                        "sasl.enabled.mechanisms",
                        "SCRAM-SHA-512,OAUTHBEARER",
                        "listener.name.sasl_ssl.scram-sha-512.sasl.jaas.config",
                        "org.apache.kafka.common.security.scram.ScramLoginModule required;",
                        "ssl.keystore.location",
                        keys.toString(),
                        "ssl.keystore.password",
                        STORE_PASSWORD))));
    topics = Topics.of(cluster);
    topics.create("t", "1 2", Map.of("min.insync.replicas", "2"));
    topics.fill("t", 200_000);
    user("operator", documented("execute"));
    user("reader", documented("plan"));
    documented("execute")
        .forEach(
            missing ->
                user(
                    without(missing),
                    documented("execute").stream()
                        .filter(grant -> !grant.equals(missing))
                        .toList()));
    user("last", List.of("Cluster Describe"));
    Wait.until(
        "both brokers know the last user",
        () ->
            Stream.of(1, 2)
                .allMatch(
                    id ->
                        Tool.run(
                                "audit --command-config %s --bootstrap-server %s",
                                config("last", PASSWORD), cluster.secondAddress(id))
                            .err()
                            .lines()
                            .noneMatch(
                                line ->
                                    line.contains("Moves in flight") || line.startsWith("error"))));
  }

  @AfterAll
  void stop() {
    cluster.close();
    oauth.close();
    TestFiles.delete(folder);
  }

  private Map<String, String> withOAuth(Map<String, String> settings) {
    Map<String, String> all = new HashMap<>(settings);
    String listener = "listener.name.sasl_ssl.oauthbearer.";
    all.put(listener + "sasl.jaas.config", OAUTH_MODULE + " required;");
    all.put(
        listener + "sasl.server.callback.handler.class",
        "org.apache.kafka.common.security.oauthbearer.OAuthBearerValidatorCallbackHandler");
    all.put("sasl.oauthbearer.jwks.endpoint.url", oauth.url("/keys"));
    all.put("sasl.oauthbearer.expected.audience", "kafka");
    all.put("sasl.oauthbearer.expected.issuer", "test");
    return all;
  }

  private static String without(String grant) {
    return "without-" + grant.replace(' ', '-');
  }

  private void setPassword(String name, String password) {
    Wait.on(
        cluster
            .admin()
            .alterUserScramCredentials(
                List.of(
                    new UserScramCredentialUpsertion(
                        name,
                        new ScramCredentialInfo(ScramMechanism.SCRAM_SHA_512, 4096),
                        password)))
            .all());
    cluster.awaitAgreement();
  }

  private void user(String name, List<String> grants) {
    setPassword(name, PASSWORD);
    Wait.on(
        cluster
            .admin()
            .createAcls(
                grants.stream()
                    .map(
                        grant -> {
                          boolean topic = grant.startsWith("Topic");
                          AclOperation operation =
                              AclOperation.fromString(
                                  grant.split(" ", -1)[1].replace("Configs", "_Configs"));
                          return new AclBinding(
                              new ResourcePattern(
                                  topic ? ResourceType.TOPIC : ResourceType.CLUSTER,
                                  topic ? "t" : "kafka-cluster",
                                  PatternType.LITERAL),
                              new AccessControlEntry(
                                  "User:" + name, "*", operation, AclPermissionType.ALLOW));
                        })
                    .toList())
            .all());
    cluster.awaitAgreement();
  }

  private static String jaas(String user, String password) {
    return "sasl.jaas.config=org.apache.kafka.common.security.scram.ScramLoginModule required"
        + " username=\""
        + user
        + "\" password=\""
        + password
        + "\";";
  }

  private Path config(String user, String password) {
    return TestFiles.write(
        folder.resolve(user + password.length() + ".properties"),
        String.join(
            "\n",
            "security.protocol=SASL_SSL",
            "sasl.mechanism=SCRAM-SHA-512",
            jaas(user, password),
            "ssl.truststore.location=" + keys,
            "ssl.truststore.password=" + STORE_PASSWORD));
  }

  private CommandResult as(String user, String line, Object... values) {
    return Tool.run(
        line
            + " --command-config "
            + config(user, PASSWORD)
            + " --bootstrap-server "
            + cluster.secondAddress(1),
        values);
  }

  @Test
  void theDocumentedAclsAreEnoughAndNoSecretIsWrittenOrShown() {
    Path out = folder.resolve("out");
    assertThat(
            as(
                    "reader",
                    "plan --topic t --replication-factor 2 --max-disk-percent 100 --out %s",
                    out.resolve("plan"))
                .expect(0)
                .err())
        .doesNotContain("That takes");
    StringBuilder shown =
        new StringBuilder(
            as("reader", "snapshot --out %s", out.resolve("snapshot.json")).expect(0).all());
    for (String command : List.of("execute", "status", "rollback")) {
      try (ChildProcess run =
          Tool.start(
              command
                  + " %s --verbose --command-config %s --command-property %s --command-property %s"
                  + " --bootstrap-server %s"
                  + (command.equals("status")
                      ? ""
                      : " --yes --hold-min-isr --max-disk-percent 100"),
              out.resolve("plan"),
              config("reader", PASSWORD),
              jaas("operator", PASSWORD),
              "vendor.api.secret=" + PASSWORD,
              cluster.secondAddress(1))) {
        shown.append(run.await().expect(0).all());
      }
      assertThat(topics.layout("t")).isEqualTo(command.equals("rollback") ? "1 2" : "1,2 2,1");
    }
    assertThat(shown).contains("INFO", "sasl.jaas.config=...");
    assertThat(shown + TestFiles.contents(out).toString()).doesNotContain(PASSWORD, STORE_PASSWORD);
  }

  @Test
  void eachDocumentedAclIsNeededAndItsLackIsFoundBeforeAnythingChanges() {
    Path plan = folder.resolve("refused");
    as("reader", "plan --topic t --replication-factor 2 --max-disk-percent 100 --out %s", plan)
        .expect(0);
    var before = topics.settings("t");
    assertThat(documented("execute")).hasSize(4);
    for (String missing : documented("execute")) {
      String error =
          as(without(missing), "execute %s --yes --hold-min-isr --max-disk-percent 100", plan)
              .expect(1)
              .err();
      assertThat(error)
          .as(missing)
          .contains("Grant", "on the " + missing.split(" ", -1)[0].toLowerCase(Locale.ROOT));
      assertThat(error.contains("--throttle none"))
          .isEqualTo(missing.equals("Cluster AlterConfigs"));
      assertThat(plan.resolve("run.json")).doesNotExist();
    }
    assertThat(topics.settings("t")).isEqualTo(before);
    as(
            without("Cluster AlterConfigs"),
            "execute %s --yes --hold-min-isr --max-disk-percent 100 --throttle none",
            plan)
        .expect(0);
    as(without("Cluster AlterConfigs"), "rollback %s --yes", plan).expect(0);
  }

  @Test
  void whatAUserMayNotReadIsOnlyAWarningWhenPlanning() {
    user("limited", List.of("Topic Describe"));
    Wait.until(
        "the user is known", () -> as("limited", "audit --topic t --fail-on never").exit() == 0);
    assertThat(as("limited", "plan --topic t --replication-factor 2 --out -").expect(0).err())
        .contains("Moves in flight cannot be listed", "DescribeConfigs", "No sizes");
  }

  @Test
  void eachWayOfFailingToConnectIsNamed() {
    String audit = "audit --bootstrap-server " + cluster.secondAddress(1);
    assertThat(
            Tool.run(audit + " --command-config %s", config("operator", "wrong-one"))
                .expect(1)
                .err())
        .contains("authentication with", "password")
        .doesNotContain("wrong-one");
    assertThat(Tool.run(audit + " --command-property security.protocol=SSL").expect(1).err())
        .contains("is not trusted");
    assertThat(Tool.run(audit + " --timeout 2s").expect(1).err()).contains("expects TLS");
    assertThat(
            Tool.run(
                    "audit --timeout 2s --command-property security.protocol=SSL --bootstrap-server"
                        + " %s",
                    cluster.bootstrap())
                .expect(1)
                .err())
        .containsAnyOf("does not speak TLS", "security.protocol (SSL)");
  }

  @Test
  void thePackagedToolLogsInByOAuthOnceTheTokenEndpointIsAllowed() {
    Path config =
        TestFiles.write(
            folder.resolve("oauth.properties"),
            String.join(
                "\n",
                "security.protocol=SASL_SSL",
                "sasl.mechanism=OAUTHBEARER",
                "sasl.jaas.config="
                    + OAUTH_MODULE
                    + " required clientId=\"ops\" clientSecret=\""
                    + PASSWORD
                    + "\";",
                "sasl.login.callback.handler.class=org.apache.kafka.common.security.oauthbearer.OAuthBearerLoginCallbackHandler",
                "sasl.oauthbearer.token.endpoint.url=" + oauth.url("/token"),
                "ssl.truststore.location=" + keys,
                "ssl.truststore.password=" + STORE_PASSWORD));
    List<String> command =
        Jvm.command(
            "target/lib/*",
            Main.class.getName(),
            Tool.words(
                "audit --fail-on never --command-config %s --bootstrap-server %s",
                config, cluster.secondAddress(1)));
    String error = CommandResult.of(new ProcessBuilder(command)).expect(2).err();
    assertThat(error).contains("KAFKA_OPTS=-D").doesNotContain(PASSWORD);
    command.add(
        1, error.substring(error.indexOf("-D"), error.indexOf("=URL")) + "=" + oauth.url("/token"));
    assertThat(CommandResult.of(new ProcessBuilder(command)).expect(0).out())
        .contains("1 topic and 2 partitions");
  }

  @Test
  void aLoginThatFailsInMidRunIsTriedAgain() {
    user("rotated", documented("execute"));
    Path plan = folder.resolve("rotated");
    Wait.until(
        "the user is known",
        () ->
            as(
                        "rotated",
                        "plan --topic t --replication-factor 2 --max-disk-percent 100 --out %s",
                        plan)
                    .exit()
                == 0);
    var before = topics.settings("t");
    cluster.stop(2);
    try (ChildProcess run =
        Tool.start(
            "execute %s --yes --hold-min-isr --max-disk-percent 100 --command-config %s"
                + " --bootstrap-server %s",
            plan, config("rotated", PASSWORD), cluster.secondAddress(1))) {
      // Only the run itself reports progress. A login that fails before it ends the command.
      run.awaitOutput(" moving, ");
      setPassword("rotated", "another-one");
      run.awaitOutput("Trying again");
      setPassword("rotated", PASSWORD);
      cluster.startAll();
      assertThat(run.await().expect(0).err()).contains("authentication with");
    }
    assertThat(topics.settings("t")).isEqualTo(before);
    as("operator", "rollback %s --yes", plan).expect(0);
  }
}
