<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>symq</groupId>
    <artifactId>symq-parent</artifactId>
    <version>2.0.0</version>
  </parent>
  <artifactId>symq-manager</artifactId>
  <description>The manager loop: it serves requests, plans, and keeps orders and reports flowing.</description>

  <dependencies>
    <dependency>
      <groupId>symq</groupId>
      <artifactId>symq-spool</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>symq</groupId>
      <artifactId>symq-planner</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>symq</groupId>
      <artifactId>symq-site-file</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>
</project>
