import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Paths;
import org.apache.spark.sql.SparkSession;

/**
 * Runs a file of Spark SQL, where there is no spark-sql, and prints each row as JSON.
 * Usage: Query FILE.sql FOLDER_OF_JSON_LINES
 */
public class Query {
    public static void main(String[] args) throws Exception {
        String script = new String(Files.readAllBytes(Paths.get(args[0])), StandardCharsets.UTF_8);
        try (SparkSession spark = SparkSession.builder().appName("Query").getOrCreate()) {
            spark.conf().set("ops", args[1]);
            for (String statement : script.split(";\\s*\n"))
                spark.sql(statement).toJSON().collectAsList().forEach(System.out::println);
        }
    }
}
