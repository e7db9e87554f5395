package symq.handler.staging;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManagerFactory;

/**
 * Whose word is taken for an HTTPS server: the host's certificate authorities, and the job owner's. The Java runtime's are
 * not asked, since in a package they would be those of the machine that built it.
 */
final class Authorities {
    static final String OWNERS = ".config/symq/certificates.pem";

    /** Debian's, Red Hat's and SUSE's. */
    private static final List<String> HOSTS = List.of(
            "/etc/ssl/certs/ca-certificates.crt",
            "/etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem",
            "/etc/ssl/ca-bundle.pem");

    private Authorities() {}

    static SSLSocketFactory sockets(Path home) throws IOException {
        List<Path> bundles = Stream.concat(HOSTS.stream().map(Path::of), Stream.of(home.resolve(OWNERS)))
                .filter(Files::exists)
                .toList();
        try {
            var trusted = KeyStore.getInstance(KeyStore.getDefaultType());
            trusted.load(null, null);
            for (Path bundle : bundles) {
                for (Certificate certificate : certificatesIn(bundle)) {
                    trusted.setCertificateEntry(Integer.toString(trusted.size()), certificate);
                }
            }
            if (trusted.size() == 0) {
                throw new Hopeless("this host trusts no certificate; install ca-certificates, or fill ~/" + OWNERS);
            }
            var managers = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            managers.init(trusted);
            var context = SSLContext.getInstance("TLS");
            context.init(null, managers.getTrustManagers(), null);
            return context.getSocketFactory();
        } catch (GeneralSecurityException inEveryJdk) {
            throw new IllegalStateException(inEveryJdk);
        }
    }

    private static Collection<? extends Certificate> certificatesIn(Path bundle) throws IOException {
        try (InputStream text = Files.newInputStream(bundle)) {
            return CertificateFactory.getInstance("X.509").generateCertificates(text);
        } catch (CertificateException malformed) {
            throw new Hopeless(bundle + " must hold certificates in PEM form, as ASCII text with no byte order mark");
        }
    }
}
