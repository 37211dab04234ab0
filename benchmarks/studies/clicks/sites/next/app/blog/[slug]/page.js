import { Picture, Posts, Text, following } from "../../../components/parts";
import content from "../../../content.json";

export function generateStaticParams() {
  return content.posts.map((slug) => ({ slug }));
}

export default async function Page({ params }) {
  const { slug } = await params;
  return (
    <>
      <h1>{slug}</h1>
      <Picture name={slug} />
      <Text paragraphs={5} />
      <Posts slugs={following(content.posts, slug, 3)} />
    </>
  );
}
