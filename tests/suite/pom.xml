<?xml version="1.0" encoding="UTF-8"?>
<!--
  A suite of 32 JUnit 5 methods, whose 35 runs all pass, to try comparisons and the gate on. Run it in a copy.
    -Dchanged=true   AlgebraTest.product, ReductionTest.mean and TrainingTest.descends compute
                     something else
    -Dadded=true     ElementTest.cube runs too
    -Dreversed=true  the classes, and the methods of each, run in the opposite order
-->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>oplog</groupId>
  <artifactId>suite</artifactId>
  <version>1</version>

  <properties>
    <maven.compiler.release>11</maven.compiler.release>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <nd4j.version>1.0.0-M2.1</nd4j.version>
    <class.order>alphabetical</class.order>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.nd4j</groupId>
      <artifactId>nd4j-native</artifactId>
      <version>${nd4j.version}</version>
    </dependency>
    <dependency>
      <groupId>org.nd4j</groupId>
      <artifactId>nd4j-native</artifactId>
      <version>${nd4j.version}</version>
      <classifier>linux-x86_64</classifier>
    </dependency>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter</artifactId>
      <version>5.10.2</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-resources-plugin</artifactId>
        <version>3.3.1</version>
      </plugin>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <version>3.13.0</version>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <version>3.2.5</version>
        <configuration>
          <runOrder>${class.order}</runOrder>
        </configuration>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <id>reversed</id>
      <activation>
        <property>
          <name>reversed</name>
          <value>true</value>
        </property>
      </activation>
      <properties>
        <class.order>reversealphabetical</class.order>
      </properties>
    </profile>
  </profiles>
</project>
