<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>symq</groupId>
    <artifactId>symq-parent</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>symq-request-handler</artifactId>
  <description>Obeys orders: starts, signals and accounts for the processes of one host.</description>

  <dependencies>
    <dependency>
      <groupId>symq</groupId>
      <artifactId>symq-spool</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <!-- Only so that the shepherd is built before the tests that run it. -->
      <groupId>symq</groupId>
      <artifactId>symq-native</artifactId>
      <version>${project.version}</version>
      <type>pom</type>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
