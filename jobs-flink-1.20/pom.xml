<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
  xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.slackwater</groupId>
    <artifactId>slackwater</artifactId>
    <version>0.3.0</version>
  </parent>

  <artifactId>slackwater-jobs-flink-1.20</artifactId>
  <name>Slackwater job for Flink 1.20</name>
  <description>The classes of jobs, with the Kafka connector of Flink 1.20.</description>

  <properties>
    <flink.version>1.20.5</flink.version>
    <!-- The connector reaches into this client's private fields. -->
    <kafka.version>3.4.0</kafka.version>
    <job.jar>slackwater-job-flink-1.20.jar</job.jar>
    <maven.install.skip>true</maven.install.skip>
    <maven.deploy.skip>true</maven.deploy.skip>
    <maven.javadoc.skip>true</maven.javadoc.skip>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.slackwater</groupId>
      <artifactId>slackwater-jobs</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.apache.flink</groupId>
      <artifactId>flink-connector-kafka</artifactId>
      <version>3.4.0-1.20</version>
    </dependency>
    <dependency>
      <groupId>org.apache.flink</groupId>
      <artifactId>flink-streaming-java</artifactId>
      <version>${flink.version}</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-api</artifactId>
      <scope>provided</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
        <configuration>
          <filters combine.children="append">
            <filter>
              <artifact>io.slackwater:slackwater-jobs</artifact>
              <excludes>
                <exclude>io/slackwater/seam/KafkaConnector*</exclude>
              </excludes>
            </filter>
          </filters>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
