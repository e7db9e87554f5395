<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>symq</groupId>
    <artifactId>symq-parent</artifactId>
    <version>2.0.0</version>
  </parent>
  <artifactId>symq-accounting</artifactId>
  <description>Usage and reports, from a host-local index of the ledger.</description>

  <dependencies>
    <dependency>
      <groupId>symq</groupId>
      <artifactId>symq-spool</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.xerial</groupId>
      <artifactId>sqlite-jdbc</artifactId>
      <version>3.55.0.0</version>
    </dependency>
    <dependency>
      <groupId>tools.jackson.core</groupId>
      <artifactId>jackson-databind</artifactId>
    </dependency>
  </dependencies>
</project>
