<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>symq</groupId>
    <artifactId>symq-parent</artifactId>
    <version>2.0.0</version>
  </parent>
  <artifactId>symq-site-file</artifactId>
  <description>Reads, checks and writes the site file.</description>

  <dependencies>
    <dependency>
      <groupId>symq</groupId>
      <artifactId>symq-calendar-policies</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.tomlj</groupId>
      <artifactId>tomlj</artifactId>
    </dependency>
  </dependencies>
</project>
